//! The rating functions against each other, against the net, and against themselves a ply deeper.

use crate::{Color, Game, Limits, Mode, Options, Rating};
use anyhow::Result;

use super::games::{Competitor, half_points, in_parallel, winner};
use super::measures::choices;
use super::{Advance, Ratio};
use crate::arena::{Openings, Tally};

/// The paper's four players in its order, and then the net.
pub const PLAYERS: [Option<Rating>; 5] = [
    Some(Rating::Basic),
    Some(Rating::Defensive),
    Some(Rating::Central),
    Some(Rating::Weighted),
    None,
];
/// The wins, ties and losses that the paper gives for each of its players.
pub const PAPER_RESULTS: [[u64; 3]; 4] = [[1, 1, 4], [2, 3, 1], [1, 2, 3], [5, 1, 0]];
/// Speed is measured on this many positions.
pub const SPEED_POSITIONS: u64 = 100;

pub struct TournamentPlan<'a> {
    pub options: &'a Options,
    /// [`PLAYERS`], and then the user's own.
    pub players: Vec<Option<Rating>>,
    pub depth: u32,
    /// Each is an opening that is played with both colours.
    pub pairs: u64,
    pub advance: Advance<'a>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Performance {
    pub tally: Tally,
    pub draws: Ratio,
    /// The pieces that leave the board in each ply, while this player has more of them.
    pub trading: Ratio,
}

pub struct RoundRobin {
    /// In the order of the players.
    pub standings: Vec<Performance>,
    /// Places among the players, and the first one's results against the second.
    pub pairings: Vec<((usize, usize), Tally)>,
    /// Legal moves in each position.
    pub branching: Ratio,
}

/// The mean cost of one search.
#[derive(Clone, Copy, Debug, Default)]
pub struct Speed {
    pub nodes: f64,
    pub seconds: f64,
}

fn pairings(players: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..players).flat_map(move |first| (first + 1..players).map(move |second| (first, second)))
}

impl TournamentPlan<'_> {
    /// How often the methods below advance, all together.
    pub fn steps(&self) -> u64 {
        let (paper, open) = (
            pairings(PAPER_RESULTS.len()).count() as u64,
            pairings(self.players.len()).count() as u64,
        );
        paper + (open + u64::from(self.depth) - 1) * self.pairs + SPEED_POSITIONS
    }

    pub(super) fn player(&self, rating: Option<Rating>, depth: u32) -> Result<Competitor> {
        let mut options = self.options.clone();
        options.rating = rating;
        Competitor::new(&options, Limits::new().depth(depth))
    }

    fn openings(&self) -> Openings {
        Openings::own(self.options.variant, self.options.seed)
    }

    /// Two games from `start`, in which each player moves first once.
    fn pair(&self, start: &Game, players: [(Option<Rating>, u32); 2]) -> Result<[Game; 2]> {
        let play = |first: usize| {
            let [one, other] =
                [first, 1 - first].map(|place| self.player(players[place].0, players[place].1));
            one?.against(other?, start)
        };
        Ok([play(0)?, play(1)?])
    }

    /// Four players, and one game each way from the start of the game.
    pub fn as_in_the_paper(&self) -> Result<RoundRobin> {
        self.round_robin(PAPER_RESULTS.len(), 1, |_| Ok(Game::new(self.options.variant)))
    }

    pub fn with_openings(&self) -> Result<RoundRobin> {
        self.round_robin(self.players.len(), self.pairs, |number| self.openings().game(number))
    }

    fn round_robin(
        &self,
        players: usize,
        pairs: u64,
        start: impl Fn(u64) -> Result<Game> + Sync,
    ) -> Result<RoundRobin> {
        let order: Vec<_> = pairings(players).collect();
        let mut table = RoundRobin {
            standings: vec![Performance::default(); players],
            pairings: order.iter().map(|&pairing| (pairing, Tally::default())).collect(),
            branching: Ratio::default(),
        };
        let play = |number: u64| {
            let (pairing, start) =
                (number as usize % order.len(), start(number / order.len() as u64)?);
            let (first, second) = order[pairing];
            Ok((
                pairing,
                self.pair(
                    &start,
                    [(self.players[first], self.depth), (self.players[second], self.depth)],
                )?,
                start,
            ))
        };
        in_parallel(pairs * order.len() as u64, self.advance, play, |(pairing, games, start)| {
            let ((first, second), tally) = &mut table.pairings[pairing];
            add_pair(tally, &games, [start.turn(), !start.turn()]);
            table.standings[*first].add(&games, [start.turn(), !start.turn()]);
            table.standings[*second].add(&games, [!start.turn(), start.turn()]);
            for game in &games {
                table.branching.add(choices(game), game.history().len() as f64);
            }
        })?;
        Ok(table)
    }

    /// For each depth from 2, its results against one ply less. The players take turns by opening.
    pub fn depth_steps(&self) -> Result<Vec<(u32, Tally)>> {
        let step = |depth| {
            let mut tally = Tally::default();
            let play = |number: u64| {
                let (start, rating) = (
                    self.openings().game(number)?,
                    self.players[number as usize % self.players.len()],
                );
                Ok((self.pair(&start, [(rating, depth), (rating, depth - 1)])?, start.turn()))
            };
            in_parallel(self.pairs, self.advance, play, |(games, side)| {
                add_pair(&mut tally, &games, [side, !side])
            })?;
            Ok((depth, tally))
        };
        (2..=self.depth).map(step).collect()
    }

    /// On one thread, with the players alternating so that a drift in the machine's speed hits all.
    pub fn speeds(&self) -> Result<Vec<Speed>> {
        let mut players: Vec<_> = self
            .players
            .iter()
            .map(|&rating| self.player(rating, self.depth))
            .collect::<Result<_>>()?;
        let mut speeds = vec![Speed::default(); players.len()];
        for number in 0..SPEED_POSITIONS {
            let game = self.openings().game(number)?;
            for (Competitor { searcher, limits }, speed) in players.iter_mut().zip(&mut speeds) {
                searcher.warm_up();
                searcher.clear();
                let line = searcher.search(&game, limits.mode(Mode::Analyze))?.info;
                speed.nodes += line.statistics.nodes as f64 / SPEED_POSITIONS as f64;
                speed.seconds += line.time.as_secs_f64() / SPEED_POSITIONS as f64;
            }
            (self.advance)();
        }
        Ok(speeds)
    }
}

/// `sides` are one player's colours in the two games.
fn add_pair(tally: &mut Tally, games: &[Game; 2], sides: [Color; 2]) {
    let [first, second] = [0, 1].map(|game| half_points(&games[game], sides[game]));
    tally.add(first, None);
    tally.add(second, Some(first));
}

impl Performance {
    fn add(&mut self, games: &[Game; 2], sides: [Color; 2]) {
        add_pair(&mut self.tally, games, sides);
        self.draws.add(games.iter().filter(|game| winner(game).is_none()).count() as f64, 2.0);
        for (game, side) in games.iter().zip(sides) {
            let ahead = game.history().filter(|(position, _)| {
                position.squares(side).count() > position.squares(!side).count()
            });
            let (taken, plies) = ahead.fold((0, 0), |(taken, plies), (_, played)| {
                (taken + played.captures().count() as u32, plies + 1)
            });
            self.trading.add(taken.into(), plies.into());
        }
    }
}

//! The rating functions against each other, against the net, and against themselves a ply deeper.

use anyhow::Result;
use serde::Serialize;

use super::games::{Competitor, half_points, in_parallel, winner};
use super::measures::choices;
use super::{Advance, GameLog, Ratio};
use crate::arena::{Interval, Openings, Pairing, Tally, round_robin};
use crate::board::Color;
use crate::engine::Options;
use crate::eval::Rating;
use crate::rules::Game;
use crate::search::{Limits, Mode};

/// The paper's four players in its order, and then the net.
pub const PLAYERS: [Option<Rating>; 5] = [
    Some(Rating::Basic),
    Some(Rating::Defensive),
    Some(Rating::Central),
    Some(Rating::Weighted),
    None,
];
/// The wins, draws and losses that the paper gives for each of its players.
pub const PAPER_RESULTS: [[u64; 3]; 4] = [[1, 1, 4], [2, 3, 1], [1, 2, 3], [5, 1, 0]];
/// Speed is measured on this many positions.
pub const SPEED_POSITIONS: u64 = 100;

pub struct TournamentPlan<'a> {
    pub options: &'a Options,
    /// [`PLAYERS`], and then the user's own ratings.
    pub players: Vec<Option<Rating>>,
    pub depth: u32,
    /// The number of openings for each pairing. Each is played with both colours.
    pub pairs: u64,
    /// How many won endings to look for.
    pub endings: u64,
    pub advance: Advance<'a>,
    pub log: &'a GameLog,
}

/// One player's results and habits in a round robin.
#[derive(Default, Serialize)]
pub struct Performance {
    pub name: String,
    #[serde(serialize_with = "Ratio::serialize_share")]
    pub drawn: Ratio,
    /// The pieces that are captured in each ply, while this player has more pieces.
    trading: Ratio,
    #[serde(flatten)]
    pub tally: Tally,
}

#[derive(Serialize)]
pub struct RoundRobin {
    pub players: Vec<Performance>,
    pub pairings: Vec<Pairing>,
    /// The number of legal moves in a position.
    pub branching: Ratio,
}

/// The results of a search to `depth` against one that is a ply shallower.
#[derive(Serialize)]
pub struct DepthStep {
    pub depth: u32,
    #[serde(flatten)]
    pub tally: Tally,
}

/// The mean cost of one search by a player.
#[derive(Serialize)]
pub struct Speed {
    pub name: String,
    pub nodes: f64,
    #[serde(rename = "time")]
    pub seconds: f64,
}

impl TournamentPlan<'_> {
    /// How many times `advance` is called in the whole experiment.
    pub fn steps(&self) -> u64 {
        let [paper, all] = [PAPER_RESULTS.len(), self.players.len()]
            .map(|players| round_robin(players).count() as u64);
        paper + (all + u64::from(self.depth) - 1) * self.pairs + SPEED_POSITIONS + self.endings
    }

    /// The players' names. The user's own ratings are `custom`, `custom-2` and so on.
    pub(super) fn names(&self) -> Vec<String> {
        let name = |(index, rating): (usize, &Option<Rating>)| match rating {
            None => "net".into(),
            Some(rating) if index > PLAYERS.len() => {
                format!("{rating}-{}", index + 1 - PLAYERS.len())
            }
            Some(rating) => rating.to_string(),
        };
        self.players.iter().enumerate().map(name).collect()
    }

    pub(super) fn player(&self, rating: Option<Rating>, depth: u32) -> Result<Competitor> {
        Competitor::new(&Options { rating, ..self.options.clone() }, Limits::new().depth(depth))
    }

    fn openings(&self) -> Openings {
        Openings::random(self.options.variant, self.options.seed)
    }

    /// Two games from `start`, in which each player moves first once.
    fn pair(&self, start: &Game, players: [(Option<Rating>, u32); 2]) -> Result<[Game; 2]> {
        let play = |first: usize| {
            let [one, other] =
                [first, 1 - first].map(|index| self.player(players[index].0, players[index].1));
            one?.against(other?, start)
        };
        Ok([play(0)?, play(1)?])
    }

    /// The paper's four players, with one game each way from the starting position.
    pub(super) fn as_in_the_paper(&self) -> Result<RoundRobin> {
        self.play_round_robin("As in the paper", PAPER_RESULTS.len(), 1, |_| {
            Ok(Game::new(self.options.variant))
        })
    }

    pub(super) fn with_openings(&self) -> Result<RoundRobin> {
        self.play_round_robin("From varied openings", self.players.len(), self.pairs, |number| {
            self.openings().game(number)
        })
    }

    fn play_round_robin(
        &self,
        event: &str,
        players: usize,
        pairs: u64,
        start: impl Fn(u64) -> Result<Game> + Sync,
    ) -> Result<RoundRobin> {
        let (order, names) = (Vec::from_iter(round_robin(players)), self.names());
        let player = |name: &String| Performance { name: name.clone(), ..Performance::default() };
        let pairing = |&(first, second): &(usize, usize)| Pairing {
            first: names[first].clone(),
            second: names[second].clone(),
            tally: Tally::default(),
        };
        let mut table = RoundRobin {
            players: names[..players].iter().map(player).collect(),
            pairings: order.iter().map(pairing).collect(),
            branching: Ratio::default(),
        };
        let play = |number: u64| {
            let (pairing, start) =
                (number as usize % order.len(), start(number / order.len() as u64)?);
            let (first, second) = order[pairing];
            let players = [first, second].map(|index| (self.players[index], self.depth));
            Ok((pairing, self.pair(&start, players)?, start))
        };
        in_parallel(pairs * order.len() as u64, self.advance, play, |(pairing, games, start)| {
            let (first, second) = order[pairing];
            add_pair(&mut table.pairings[pairing].tally, &games, [start.turn(), !start.turn()]);
            table.players[first].add(&games, [start.turn(), !start.turn()]);
            table.players[second].add(&games, [!start.turn(), start.turn()]);
            for game in &games {
                table.branching.add(choices(game), game.history().len() as f64);
            }
            self.log.add_pair(event, [&names[first], &names[second]], &games)
        })?;
        Ok(table)
    }

    /// Plays each depth from 2 on against one ply less. Each opening uses the next rating function
    /// in turn, for both sides.
    pub(super) fn depth_steps(&self) -> Result<Vec<DepthStep>> {
        let names = self.names();
        let step = |depth: u32| {
            let mut tally = Tally::default();
            let play = |number: u64| {
                let (start, player) =
                    (self.openings().game(number)?, number as usize % names.len());
                let rating = self.players[player];
                Ok((
                    self.pair(&start, [(rating, depth), (rating, depth - 1)])?,
                    start.turn(),
                    player,
                ))
            };
            in_parallel(self.pairs, self.advance, play, |(games, side, player)| {
                add_pair(&mut tally, &games, [side, !side]);
                let [deep, shallow] =
                    [depth, depth - 1].map(|it| format!("{}, depth {it}", names[player]));
                self.log.add_pair("One ply deeper", [&deep, &shallow], &games)
            })?;
            Ok(DepthStep { depth, tally })
        };
        (2..=self.depth).map(step).collect()
    }

    /// Times each player on one thread. The players alternate, so that a change in the machine's
    /// speed affects them all alike.
    pub(super) fn speeds(&self) -> Result<Vec<Speed>> {
        let mut players: Vec<_> = self
            .players
            .iter()
            .map(|&rating| self.player(rating, self.depth))
            .collect::<Result<_>>()?;
        let speed = |name| Speed { name, nodes: 0.0, seconds: 0.0 };
        let mut speeds: Vec<_> = self.names().into_iter().map(speed).collect();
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
    pub fn trading_in_100_plies(&self) -> Option<Interval> {
        self.trading.interval().map(|each_ply| each_ply.times(100.0))
    }

    fn add(&mut self, games: &[Game; 2], sides: [Color; 2]) {
        add_pair(&mut self.tally, games, sides);
        self.drawn.add(games.iter().filter(|game| winner(game).is_none()).count() as f64, 2.0);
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

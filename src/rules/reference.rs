//! A slow, plain generator on a grid. It shares nothing with the real one but the rule constants.

use std::collections::{BTreeMap, BTreeSet};

use super::ruleset::{Goal, Landing, Priority, Range, Removal, Rules};
use crate::board::Color;

/// Row and column.
pub(super) type ReferenceCell = (i32, i32);
/// The owner of each piece, and whether it is a king.
pub(super) type ReferenceGrid = BTreeMap<ReferenceCell, (Color, bool)>;
/// From, to, and the captured cells in order.
pub(super) type Effect = (ReferenceCell, ReferenceCell, Vec<ReferenceCell>);

const DIAGONALS: [ReferenceCell; 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];
const STRAIGHTS: [ReferenceCell; 4] = [(-2, 0), (2, 0), (0, -2), (0, 2)];
const ORTHOGONALS: [ReferenceCell; 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct State {
    pub(super) grid: ReferenceGrid,
    pub(super) turn: Color,
    /// The piece that has made the first move of a hill turn.
    pub(super) moved: Option<ReferenceCell>,
    /// For each king that made its side's last quiet moves, how many.
    pub(super) streaks: BTreeMap<ReferenceCell, u8>,
}

pub(super) struct ReferenceGenerator<'a> {
    pub(super) rules: &'a Rules,
    pub(super) promotion_rows: i32,
    pub(super) hill: Vec<ReferenceCell>,
}

/// One way to move a piece.
#[derive(Clone)]
struct GridRoute {
    /// The start and each landing.
    path: Vec<ReferenceCell>,
    taken: Vec<ReferenceCell>,
    is_king: bool,
}

impl ReferenceGenerator<'_> {
    /// Every legal move, with the position that it leads to and the landings of its legal routes.
    pub(super) fn moves(
        &self,
        state: &State,
    ) -> BTreeMap<Effect, (State, BTreeSet<Vec<ReferenceCell>>)> {
        let mut moves = BTreeMap::new();
        for route in self.routes(state) {
            let mut taken = route.taken.clone();
            taken.sort();
            let effect = (route.path[0], *route.path.last().unwrap(), taken);
            let after = self.play(state, &route);
            let (known, paths) = moves.entry(effect).or_insert((after.clone(), BTreeSet::new()));
            assert_eq!(*known, after, "two routes of one move differ in their result");
            paths.insert(route.path[1..].to_vec());
        }
        moves
    }

    fn ways(&self) -> [ReferenceCell; 4] {
        if self.rules.board.is_diagonal() { DIAGONALS } else { ORTHOGONALS }
    }

    fn routes(&self, state: &State) -> Vec<GridRoute> {
        let State { grid, turn, .. } = state;
        if self.rules.goal == Goal::FirstKing && grid.values().any(|&(_, is_king)| is_king) {
            return Vec::new();
        }
        let (mut captures, mut steps) = (Vec::new(), Vec::new());
        for (&from, &(owner, is_king)) in grid {
            if owner != *turn || Some(from) == state.moved {
                continue;
            }
            let (start, mut rest) =
                (GridRoute { path: vec![from], taken: Vec::new(), is_king }, grid.clone());
            rest.remove(&from);
            captures.extend(self.captures(&rest, *turn, &start));
            let flies = is_king && self.rules.king_moves == Range::Flying;
            for way in self.ways().into_iter().filter(|_| state.streaks.get(&from) != Some(&3)) {
                if is_king || self.rules.men_move_backward || !is_backward(way, *turn) {
                    let step = |to| GridRoute { path: vec![from, to], ..start.clone() };
                    steps.extend(self.free_run(&rest, from, way, flies).into_iter().map(step));
                }
            }
        }
        let best = captures.iter().map(|route| self.capture_rank(grid, route)).max();
        captures.retain(|route| Some(self.capture_rank(grid, route)) == best);
        if captures.is_empty() { steps } else { captures }
    }

    /// A key by which captures are ranked. Its elements are compared in order.
    fn capture_rank(&self, grid: &ReferenceGrid, route: &GridRoute) -> Vec<i32> {
        let is_king = |cell: &ReferenceCell| i32::from(grid[cell].1);
        let (pieces, by_king) = (route.taken.len() as i32, is_king(&route.path[0]));
        let kinds: Vec<_> = route.taken.iter().map(is_king).collect();
        let kings = kinds.iter().sum();
        match self.rules.priority {
            Priority::FreeChoice => vec![],
            Priority::ByKing => vec![by_king],
            Priority::MostPieces => vec![pieces],
            Priority::MostKings => vec![pieces, kings],
            Priority::EarliestKings => [vec![pieces, by_king, kings], kinds].concat(),
            Priority::HighestValue => vec![100 * (pieces - kings) + 199 * kings, by_king],
        }
    }

    /// The complete captures that go on from `route`.
    fn captures(&self, grid: &ReferenceGrid, turn: Color, route: &GridRoute) -> Vec<GridRoute> {
        let (rules, at) = (self.rules, *route.path.last().unwrap());
        let flies = route.is_king && rules.king_captures == Range::Flying;
        let mut all = Vec::new();
        for way in self.ways().into_iter().chain(STRAIGHTS).take(rules.capture_directions.len()) {
            let leads_back =
                |last: &ReferenceCell| ((last.0 - at.0).signum(), (last.1 - at.1).signum()) == way;
            if !rules.kings_turn_back && route.taken.last().is_some_and(leads_back) {
                continue;
            }
            let run_up = if flies { self.free_run(grid, at, way, true) } else { Vec::new() };
            let before = run_up.last().unwrap_or(&at);
            let victim = (before.0 + way.0, before.1 + way.1);
            let Some(&(owner, takes_king)) = grid.get(&victim) else { continue };
            let man_may = (rules.men_capture_backward || !is_backward(way, turn))
                && (rules.men_capture_kings || !takes_king);
            if owner == turn || route.taken.contains(&victim) || !route.is_king && !man_may {
                continue;
            }
            let mut grid = grid.clone();
            if rules.removal == Removal::AtOnce {
                grid.remove(&victim);
            }
            let land = |landing| GridRoute {
                path: [&route.path[..], &[landing]].concat(),
                taken: [&route.taken[..], &[victim]].concat(),
                is_king: route.is_king || rules.crowns_in_passing && self.crowns(landing, turn),
            };
            let lands_far = flies && rules.king_landing != Landing::BehindEachVictim;
            let mut ends: Vec<_> =
                self.free_run(&grid, victim, way, lands_far).into_iter().map(land).collect();
            let longer: Vec<_> =
                ends.iter().flat_map(|end| self.captures(&grid, turn, end)).collect();
            if rules.king_landing == Landing::BehindLastKing && takes_king {
                ends.truncate(1);
            }
            all.extend(if longer.is_empty() { ends } else { longer });
        }
        all
    }

    fn free_run(
        &self,
        grid: &ReferenceGrid,
        start: ReferenceCell,
        way: ReferenceCell,
        flies: bool,
    ) -> Vec<ReferenceCell> {
        let (rows, columns) = (self.rules.board.rows() as i32, self.rules.board.columns() as i32);
        (1..=if flies { columns } else { 1 })
            .map(|step| (start.0 + step * way.0, start.1 + step * way.1))
            .take_while(|(row, column)| (0..rows).contains(row) && (0..columns).contains(column))
            .take_while(|cell| !grid.contains_key(cell))
            .collect()
    }

    fn crowns(&self, (row, _): ReferenceCell, turn: Color) -> bool {
        let last_row = if turn == Color::White { 0 } else { self.rules.board.rows() as i32 - 1 };
        (row - last_row).abs() < self.promotion_rows
    }

    fn play(&self, state: &State, route: &GridRoute) -> State {
        let (turn, from, to) = (state.turn, route.path[0], *route.path.last().unwrap());
        let mut grid = state.grid.clone();
        grid.retain(|cell, _| *cell != from && !route.taken.contains(cell));
        grid.insert(to, (turn, route.is_king || self.crowns(to, turn)));

        let mut streaks = state.streaks.clone();
        streaks.retain(|king, _| state.grid[king].0 != turn && !route.taken.contains(king));
        if self.rules.limits_streaks && route.is_king && route.taken.is_empty() {
            streaks.insert(to, state.streaks.get(&from).unwrap_or(&0) + 1);
        }
        streaks.retain(|king, _| grid.values().any(|&piece| piece == (grid[king].0, false)));

        let is_own = |cell| state.grid.get(cell).is_some_and(|&(owner, _)| owner == turn);
        let again = State { grid, turn, moved: Some(to), streaks };
        let moves_again = self.hill.iter().any(is_own)
            && state.moved.is_none()
            && again.grid.values().any(|&(owner, _)| owner != turn)
            && !self.routes(&again).is_empty();
        if moves_again { again } else { State { turn: !turn, moved: None, ..again } }
    }
}

fn is_backward((rows, _): ReferenceCell, turn: Color) -> bool {
    if turn == Color::White { rows > 0 } else { rows < 0 }
}

//! A slow, plain generator on a grid. It shares nothing with the real one but the rule constants.

use std::collections::BTreeMap;

use super::Game;
use super::table::{Priority, Range, Removal, Rules};
use crate::board::Color;

/// Row and column.
pub(super) type Cell = (i32, i32);
/// The owner of each piece, and whether it is a king.
pub(super) type Grid = BTreeMap<Cell, (Color, bool)>;
/// From, to, and the captured cells in order.
pub(super) type Effect = (Cell, Cell, Vec<Cell>);

const DIAGONALS: [Cell; 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];

pub(super) fn grid(game: &Game) -> Grid {
    let (board, position) = (game.variant().board(), game.position());
    let mut grid = Grid::new();
    for (row, column) in (0..board.size).flat_map(|row| (0..board.size).map(move |c| (row, c))) {
        for color in [Color::White, Color::Black] {
            let square = board.square_at(row, column);
            if let Some(square) = square.filter(|&square| position.pieces(color).contains(square)) {
                grid.insert((row as i32, column as i32), (color, position.kings.contains(square)));
            }
        }
    }
    grid
}

/// A position: the grid, the side to move, and the piece that has had its half of the turn.
pub(super) type State = (Grid, Color, Option<Cell>);

/// Every legal move, with the position that it leads to.
pub(super) fn turns(
    rules: &Rules,
    zone_rows: i32,
    hill: &[Cell],
    state: &State,
) -> BTreeMap<Effect, State> {
    let (grid, turn, spent) = (&state.0, state.1, state.2);
    let holds_hill =
        hill.iter().any(|cell| grid.get(cell).is_some_and(|(owner, _)| *owner == turn));
    let hand_over = |(effect, after): (Effect, Grid)| {
        let moves_again = holds_hill
            && spent.is_none()
            && after.values().any(|(owner, _)| *owner != turn)
            && !moves(rules, zone_rows, &after, turn, Some(effect.1)).is_empty();
        let state = if moves_again { (after, turn, Some(effect.1)) } else { (after, !turn, None) };
        (effect, state)
    };
    moves(rules, zone_rows, grid, turn, spent).into_iter().map(hand_over).collect()
}

fn moves(
    rules: &Rules,
    zone_rows: i32,
    grid: &Grid,
    turn: Color,
    spent: Option<Cell>,
) -> BTreeMap<Effect, Grid> {
    let mut all = Vec::new();
    for (&from, &(_, is_king)) in
        grid.iter().filter(|(cell, (owner, _))| *owner == turn && Some(**cell) != spent)
    {
        let mut rest = grid.clone();
        rest.remove(&from);
        let piece = Piece { rules, turn, is_king, from };
        piece.capture(&rest, from, &[], &mut all);
        for diagonal in piece.diagonals(rules.men_move_backward) {
            let reach = piece.free_run(&rest, from, diagonal, rules.king_moves);
            all.extend(reach.into_iter().map(|to| (from, to, Vec::new())));
        }
    }
    let most = all.iter().map(|(_, _, taken)| taken.len()).max().unwrap_or(0);
    let least = if rules.priority == Priority::MostPieces { most } else { most.min(1) };
    all.retain(|(_, _, taken)| taken.len() >= least);

    let last_row = if turn == Color::White { 0 } else { rules.board.size as i32 - 1 };
    let play = |(from, to, mut taken): Effect| {
        let mut after = grid.clone();
        let (_, is_king) = after.remove(&from).unwrap();
        after.retain(|cell, _| !taken.contains(cell));
        after.insert(to, (turn, is_king || (to.0 - last_row).abs() < zone_rows));
        taken.sort();
        ((from, to, taken), after)
    };
    all.into_iter().map(play).collect()
}

struct Piece<'a> {
    rules: &'a Rules,
    turn: Color,
    is_king: bool,
    from: Cell,
}

impl Piece<'_> {
    fn diagonals(&self, men_go_backward: bool) -> Vec<Cell> {
        let forward = if self.turn == Color::White { -1 } else { 1 };
        let allowed = |&(rows, _): &Cell| self.is_king || men_go_backward || rows == forward;
        DIAGONALS.into_iter().filter(allowed).collect()
    }

    fn free_run(&self, grid: &Grid, start: Cell, diagonal: Cell, range: Range) -> Vec<Cell> {
        let size = self.rules.board.size as i32;
        let steps = if self.is_king && range == Range::Flying { size } else { 1 };
        (1..=steps)
            .map(|step| (start.0 + step * diagonal.0, start.1 + step * diagonal.1))
            .take_while(|(row, column)| (0..size).contains(row) && (0..size).contains(column))
            .take_while(|cell| !grid.contains_key(cell))
            .collect()
    }

    fn capture(&self, grid: &Grid, at: Cell, taken: &[Cell], all: &mut Vec<Effect>) {
        let range = self.rules.king_captures;
        let mut goes_on = false;
        for diagonal in self.diagonals(self.rules.men_capture_backward) {
            let flies = self.is_king && range == Range::Flying;
            let run_up = if flies { self.free_run(grid, at, diagonal, range) } else { Vec::new() };
            let before = run_up.last().unwrap_or(&at);
            let victim = (before.0 + diagonal.0, before.1 + diagonal.1);
            if grid.get(&victim).is_none_or(|(owner, _)| *owner == self.turn)
                || taken.contains(&victim)
            {
                continue;
            }
            let mut grid = grid.clone();
            if self.rules.removal == Removal::AtOnce {
                grid.remove(&victim);
            }
            for landing in self.free_run(&grid, victim, diagonal, range) {
                goes_on = true;
                self.capture(&grid, landing, &[taken, &[victim]].concat(), all);
            }
        }
        if !goes_on && !taken.is_empty() {
            all.push((self.from, at, taken.to_vec()));
        }
    }
}

//! Random endings with random histories, against an exhaustive search that knows the draw rules.

use std::collections::HashMap;

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::*;
use crate::board::{Bitboard, Color};
use crate::rules::{DrawClocks, Game, Move, Position, Variant};
use crate::tablebase::{Builder, Extent, TableSet, Wdl};
use crate::work::{Random, random_stream};
use crate::{Options, Searcher};

/// An exhaustive search that knows the draw rules. It uses the tables only to rule out wins and to
/// order its moves.
struct Oracle<'a> {
    tables: &'a TableSet,
    repeated: Vec<Position>,
    known: HashMap<(Position, DrawClocks), bool>,
}

impl Oracle<'_> {
    /// The winner of the game, or `Some(None)` for a draw. Returns `None` if the search takes too
    /// long.
    fn winner(tables: &TableSet, game: &Game) -> Option<Option<Color>> {
        let side = match tables.value(game.position())? {
            Wdl::Draw => return Some(None),
            Wdl::Win => game.turn(),
            Wdl::Loss => !game.turn(),
        };
        let mut oracle =
            Oracle { tables, repeated: game.repeated_positions(), known: HashMap::new() };
        Some(oracle.wins(side, game)?.then_some(side))
    }

    fn wins(&mut self, side: Color, game: &Game) -> Option<bool> {
        let (key, is_to_move) = ((*game.position(), game.clocks()), game.turn() == side);
        if let Some(outcome) =
            game.outcome().filter(|outcome| outcome.reason != crate::Reason::Repetition)
        {
            return Some(outcome.winner == Some(side));
        }
        if self.tables.value(game.position())? != if is_to_move { Wdl::Win } else { Wdl::Loss } {
            return Some(false);
        }
        if let Some(&wins) = self.known.get(&key) {
            return Some(wins);
        }
        if self.known.len() > 10_000 || game.lacks_progress() {
            return None;
        }
        let mut nexts: Vec<_> =
            game.legal_moves().into_iter().map(|next| game.after(next)).collect();
        nexts
            .sort_by_cached_key(|next| self.tables.distance(next.position()).unwrap().preference());
        let mut wins = !is_to_move;
        for next in nexts {
            if (!self.repeated.contains(next.position()) && self.wins(side, &next)?) == is_to_move {
                wins = is_to_move;
                break;
            }
        }
        self.known.insert(key, wins);
        Some(wins)
    }
}

/// An ending that the tables call won, reached by random king moves that run up the move counts and
/// repeat positions.
fn random_ending(variant: Variant, tables: &TableSet, random: &mut Random) -> Option<Game> {
    let squares = variant.board().squares.squares().sample(random, tables.pieces as usize);
    let (white, black) = squares.split_at(random.random_range(1..squares.len()));
    let kings: Bitboard = squares.iter().copied().filter(|_| random.random_bool(0.8)).collect();
    let [white, black] = [white, black].map(|side| side.iter().copied().collect());
    let mut game =
        Game::from_position(variant, Position::new(white, black, kings, Color::White)).ok()?;
    let is_decisive = |game: &Game| {
        game.outcome().is_none()
            && tables.value(game.position()).is_some_and(|value| value != Wdl::Draw)
    };
    let (mut played, undo_chance) = (Vec::<Move>::new(), random.random_range(0.0..0.9));
    for _ in 0..random.random_range(4..100) {
        let mut moves = game.legal_moves();
        moves.retain(|&next| {
            is_decisive(&game.after(next)) && game.after(next).clocks().reversible > 0
        });
        let back = played.iter().nth_back(1).map(|last| Move::quiet(last.to, last.from));
        let back = back.filter(|back| moves.contains(back) && random.random_bool(undo_chance));
        let Some(next) = back.or(moves.choose(random).copied()) else { break };
        game.play_unchecked(next);
        played.push(next);
    }
    (played.len() >= 4).then_some(game)
}

#[test]
fn the_root_keeps_the_result_that_the_draw_rules_allow() {
    const CASES: usize = 60;
    let (folder, mut spoilt) = (tempfile::tempdir().unwrap(), 0);
    for &variant in Variant::ALL.iter().filter(|&&variant| variant != Variant::BREAKTHROUGH) {
        let has_long_wins =
            [Variant::RUSSIAN, Variant::ENGLISH, Variant::SPANISH].contains(&variant);
        Builder::new(folder.path(), variant, Extent::new(if has_long_wins { 4 } else { 3 }))
            .run(&|_| {})
            .unwrap();
        let mut params = Options::default();
        params.set("tables", folder.path().to_str().unwrap()).unwrap();
        params.set("tt-size", "18").unwrap();
        let mut searcher = Searcher::new(params.clone()).unwrap();
        let (tables, mut random) = (&*params.tables(variant).unwrap(), random_stream(1, 0));
        let endings =
            std::iter::repeat_with(|| random_ending(variant, tables, &mut random)).flatten();
        let judged = endings.filter_map(|game| Some((Oracle::winner(tables, &game)?, game)));
        for (winner, mut game) in judged.take(CASES) {
            spoilt += usize::from(winner.is_none());
            let context = format!("{variant} {} {:?}", game.fen(), game.clocks());
            let line = searcher.search(&game, Limits::new().depth(20)).unwrap().info;
            assert_eq!(line.score.is_forced(), winner.is_some(), "{context}: {}", line.score);
            let next = game.after(line.pv[0]);
            let kept =
                next.outcome().map(|over| over.winner).or_else(|| Oracle::winner(tables, &next));
            assert_eq!(kept.unwrap_or(winner), winner, "{context}");

            let mut plies = 0;
            while winner.is_some() && game.outcome().is_none() {
                game.play_unchecked(
                    searcher.search(&game, Limits::new().depth(20)).unwrap().info.pv[0],
                );
                plies += 1;
            }
            assert_eq!(game.outcome().and_then(|over| over.winner), winner, "{context}");
            assert_eq!(line.score.plies_to_end().unwrap_or(0), plies, "{context}");
        }
    }
    // The cases must include enough wins that a draw rule turns into draws.
    assert!(spoilt >= 40, "the rules spoilt only {spoilt} wins");
}

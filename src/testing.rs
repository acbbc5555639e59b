//! What the property tests share.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::board::{Bitboard, Color};
use crate::rules::{Game, Position, Variant};

/// The same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub(crate) fn any_variant() -> impl Strategy<Value = Variant> {
    let house = [
        "hill=28",
        "promotion-rows=2",
        "hill=23,28,31,20 promotion-rows=2",
        "hill=1,8,17,19,26,30,33,42,49",
    ];
    let named =
        [Variant::ALL, Variant::ALL, &house.map(|label| Variant::from_label(label).unwrap())];
    prop_oneof![3 => select(named.concat()), 1 => with_house_rules()]
}

/// Any game with a few house rules. Those that the game refuses are skipped.
pub(crate) fn with_house_rules() -> impl Strategy<Value = Variant> {
    let changes = "goal=last-move goal=first-king goal=no-move men-rows=2 men-move=both men-move=forward \
        men-capture=both men-capture=forward kings=short kings=flying kings=continental kings=thai capture-choice=free \
        capture-choice=most capture-choice=czech capture-choice=spanish capture-choice=italian \
        capture-choice=frisian draw-moves=0 draw-moves=4 hill=14,19 promotion-rows=2";
    let changes = prop::collection::vec(select(changes.split(' ').collect::<Vec<_>>()), 1..6);
    (select(Variant::ALL), changes).prop_map(|(base, changes)| {
        let set =
            |rules: Variant, word| rules.with_house_rules(std::iter::once(word)).unwrap_or(rules);
        changes.into_iter().fold(base, set)
    })
}

/// Pieces thrown on the board of any variant, up to `most` a side.
pub(crate) fn scattered_game(most: usize) -> impl Strategy<Value = Game> {
    let side = || prop::collection::vec((any::<Index>(), prop::bool::weighted(0.3)), 0..=most);
    (any_variant(), side(), side(), any::<bool>()).prop_map(
        |(variant, white, black, white_moves)| {
            let board = variant.board();
            let (mut sides, mut kings) = ([Bitboard::EMPTY; 2], Bitboard::EMPTY);
            for (color, pieces) in [(Color::White, white), (Color::Black, black)] {
                for (index, is_king) in pieces {
                    let square = board.square(index.index(board.square_count() as usize) as u32);
                    if !(sides[0] | sides[1]).contains(square) {
                        sides[color as usize] |= square.bit();
                        let is_crowned = is_king || variant.promotion_zone(color).contains(square);
                        kings |= square.bit().only_if(is_crowned);
                    }
                }
            }
            let turn = if white_moves { Color::White } else { Color::Black };
            Game::from_position(variant, Position::new(sides[0], sides[1], kings, turn)).unwrap()
        },
    )
}

/// A game of any variant after random moves. It always has a legal move left.
pub(crate) fn played_game() -> impl Strategy<Value = Game> {
    (any_variant(), prop::collection::vec(any::<Index>(), 0..120)).prop_map(|(variant, choices)| {
        let mut game = Game::new(variant);
        for choice in choices {
            let mut next = game.clone();
            next.play_unchecked(*choice.get(&game.legal_moves()));
            if next.outcome().is_some() {
                break;
            }
            game = next;
        }
        game
    })
}

/// The game after these moves from a FEN.
pub(crate) fn game_after(variant: Variant, fen: &str, moves: &str) -> Game {
    let mut game = Game::from_fen(variant, fen).unwrap();
    for text in moves.split_whitespace() {
        game.play(game.parse_move(text).unwrap()).unwrap();
    }
    game
}

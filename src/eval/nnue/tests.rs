use std::collections::BTreeSet;

use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::board::{Color, Square};
use crate::cpu::{Cpu, with_isa};
use crate::rules::{Game, Ruleset, with_rules};
use crate::testing::{scattered_game, seeded};

/// Random weights. Only the patterns that occur in `games` get rows, which keeps the tests quick.
fn random_weights(games: &[Game], seed: u64, limit: i16) -> Weights {
    let (variant, mut random) = (games[0].variant(), Xoshiro256PlusPlus::seed_from_u64(seed));
    let parts = part_lengths(variant)
        .map(|length| (0..length).map(|_| random.random_range(-limit..=limit)).collect());
    let views = games.iter().flat_map(|game| [(game, Color::White), (game, Color::Black)]);
    let indices = views.flat_map(|(game, viewer)| pattern_indices(game, viewer));
    let indices: BTreeSet<_> = indices.collect();
    let pattern_limit = (limit / 5).min(i8::MAX.into()) as i8;
    let row = |index| {
        (index, std::array::from_fn(|_| random.random_range(-pattern_limit - 1..=pattern_limit)))
    };
    Weights { variant, parts, patterns: indices.into_iter().map(row).collect() }
}

/// The kind of the piece that `viewer` sees on a square.
fn seen_kind(game: &Game, viewer: Color, seen: Square) -> Option<usize> {
    let (board, position) = (game.variant().board(), game.position());
    let square = if viewer == Color::White { seen } else { board.turned(seen) };
    let kind =
        piece_kind(position.pieces(!viewer).contains(square), position.kings.contains(square));
    position.occupied().contains(square).then_some(kind)
}

fn pattern_indices(game: &Game, viewer: Color) -> Vec<u32> {
    let board = game.variant().board();
    let width = if board.is_diagonal() { 4 } else { 2 };
    let (down, across) = (board.rows() / 2 - 1, board.squares_per_row() - 1);
    let index = |region: u32| {
        let (top, left) = (region / across * 2, region % across * width / 2);
        let squares = (0..4 * width)
            .filter_map(|cell| board.square_at(top + cell / width, left + cell % width));
        let digit = |square| seen_kind(game, viewer, square).map_or(0, |kind| [1, 2, 0, 0][kind]);
        squares.rev().fold(region, |number, square| 3 * number + digit(square))
    };
    (0..down * across).map(index).collect()
}

/// The first layer as `viewer` sees the board.
fn plain_view(weights: &Weights, game: &Game, viewer: Color) -> Vec<i64> {
    let (board, width) = (game.variant().board(), FIRST_UNITS);
    let mut view: Vec<i64> =
        weights.part(Part::FirstBias).iter().map(|&bias| bias.into()).collect();
    for (index, square) in board.squares.squares().enumerate() {
        let Some(kind) = seen_kind(game, viewer, square) else { continue };
        let row =
            &weights.part(Part::Pieces)[(kind * board.square_count() as usize + index) * width..];
        view.iter_mut().zip(row).for_each(|(sum, &weight)| *sum += i64::from(weight));
    }
    let indices = pattern_indices(game, viewer);
    for (_, row) in weights.patterns.iter().filter(|(index, _)| indices.contains(index)) {
        view.iter_mut().zip(row).for_each(|(sum, &weight)| *sum += 2 * i64::from(weight));
    }
    view.into_iter().map(|sum| sum.clamp(0, 255).pow(2) / 4).collect()
}

/// A plain reference implementation of the net, with wide integers and no incremental updates.
fn plain_output(weights: &Weights, game: &Game) -> i32 {
    let (position, units) = (game.position(), SECOND_UNITS);
    let phase = phase(weights.variant, position.occupied().len());
    let first =
        [game.turn(), !game.turn()].map(|viewer| plain_view(weights, game, viewer)).concat();
    let dot = |part, row: usize| -> i64 {
        let row = &weights.part(part)[row * first.len()..];
        first.iter().zip(row).map(|(value, &weight)| value * i64::from(weight)).sum()
    };
    let weight = |part, index: usize| i64::from(weights.part(part)[index]);
    let mut total = (dot(Part::FirstOutputs, phase) >> 6) + 256 * weight(Part::Material, 3 * phase);
    for unit in 0..units {
        let value =
            (dot(Part::Second, unit) >> 14) + weight(Part::SecondBias, phase * units + unit);
        total += value.max(0) * weight(Part::SecondOutputs, phase * units + unit);
    }
    for square in position.occupied().squares() {
        let value =
            weight(Part::Material, 3 * phase + 1 + usize::from(position.kings.contains(square)));
        total += 256 * if position.own.contains(square) { value } else { -value };
    }
    ((total * 150 + 32_768) >> 16) as i32
}

fn output_on_board<R: Ruleset>(_: R, accumulator: &mut Accumulator, cpu: Cpu, game: &Game) -> i32 {
    with_isa!(cpu, |isa| accumulator.evaluate::<_, R::Shape>(isa, &game.position().cast()))
}

/// The outputs along a sequence of positions, for each instruction set of this CPU.
fn outputs(weights: &Weights, games: &[Game]) -> Vec<Vec<i32>> {
    let net = Arc::new(Nnue::new(weights.clone()));
    let along = |(_, cpu)| {
        let mut accumulator = Accumulator::new(net.clone());
        let output = |game: &Game| {
            with_rules!(game.variant(), |rules| output_on_board(rules, &mut accumulator, cpu, game))
        };
        games.iter().map(output).collect()
    };
    Cpu::available().into_iter().map(along).collect()
}

fn games_of_one_variant() -> impl Strategy<Value = Vec<Game>> {
    prop::collection::vec(scattered_game(20), 1..30).prop_map(|mut games| {
        let variant = games[0].variant();
        games.retain(|game| game.variant().board() == variant.board());
        games
    })
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn updates_on_every_instruction_set_equal_the_definition(
        games in games_of_one_variant(), seed: u64,
    ) {
        let weights = random_weights(&games, seed, 100);
        let expected: Vec<_> = games.iter().map(|game| plain_output(&weights, game)).collect();
        for found in outputs(&weights, &games) {
            prop_assert_eq!(&found, &expected);
        }
    }

    #[test]
    fn instruction_sets_agree_even_where_sums_overflow(
        games in games_of_one_variant(), seed: u64,
    ) {
        let all = outputs(&random_weights(&games, seed, i16::MAX), &games);
        prop_assert!(all.iter().all(|found| *found == all[0]));
    }

    #[test]
    fn any_damage_to_a_file_is_noticed(index: prop::sample::Index, flipped in 1..=u8::MAX) {
        let weights = random_weights(&[Game::new(Variant::ENGLISH)], 0, 500);
        let mut bytes = weights.to_bytes();
        prop_assert_eq!(Weights::from_bytes(&bytes), Ok(weights));
        let index = index.index(bytes.len());
        prop_assert!(Weights::from_bytes(&bytes[..index]).is_err());
        bytes[index] ^= flipped;
        prop_assert!(Weights::from_bytes(&bytes).is_err());
    }
}

#[test]
fn each_game_has_its_own_built_in_net() {
    let labelled = WITH_NETS.iter().copied();
    for variant in labelled.chain(Variant::ALL.iter().copied()) {
        assert_eq!(Nnue::built_in(variant).weights().variant, variant);
    }
}

#[test]
fn a_file_from_a_later_release_is_named_as_such() {
    let mut bytes = Nnue::built_in(Variant::NORMAL).weights().to_bytes();
    bytes.truncate(bytes.len() - 4);
    bytes[8] = 200;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    let message = Weights::from_bytes(&bytes).unwrap_err().to_string();
    assert_eq!(message, "the net has format version 200, which needs a newer damengine");
}

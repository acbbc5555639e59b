use proptest::prelude::*;
use proptest::sample::select;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::board::Color;
use crate::cpu::{Cpu, with_isa};
use crate::rules::{Game, Position};
use crate::testing::{scattered_game, seeded};

fn random_weights(variant: Variant, width: usize, seed: u64, limits: [i16; 4]) -> Weights {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let lengths = Weights::lengths(variant, width);
    let [inputs, hidden_bias, outputs, linear] = std::array::from_fn(|part| {
        (0..lengths[part]).map(|_| random.random_range(-limits[part]..=limits[part])).collect()
    });
    Weights { variant, width, inputs, hidden_bias, outputs, linear }
}

/// The net's definition, in wide integers and with nothing kept between calls.
fn plain_output(weights: &Weights, position: &Position) -> i32 {
    let (board, width) = (weights.variant.board(), weights.width);
    let phase = phase(weights.variant, position.occupied().len());
    let mut sum = 0;
    for (side, viewer) in [position.turn, !position.turn].into_iter().enumerate() {
        for unit in 0..width {
            let mut value = i64::from(weights.hidden_bias[unit]);
            for square in position.occupied().squares() {
                let kind = piece_kind(
                    !position.pieces(viewer).contains(square),
                    position.kings.contains(square),
                );
                let seen = if viewer == Color::White { square } else { board.turned(square) };
                let row = kind * board.square_count() as usize + board.place(seen) as usize;
                value += i64::from(weights.inputs[row * width + unit]);
            }
            sum += value.clamp(0, 255).pow(2)
                * i64::from(weights.outputs[(2 * phase + side) * width + unit]);
        }
    }
    let mut output = (sum * 150 / (255 * 255 * 64)) as i32 + i32::from(weights.linear[3 * phase]);
    for square in position.occupied().squares() {
        let value = weights.linear[3 * phase + 1 + usize::from(position.kings.contains(square))];
        output += i32::from(if position.own.contains(square) { value } else { -value });
    }
    output
}

/// The outputs along a sequence of positions, for each instruction set of this CPU.
fn outputs(weights: &Weights, games: &[Game]) -> Vec<Vec<i32>> {
    let net = Arc::new(Net::new(weights.clone()));
    let along = |(_, cpu)| {
        let mut accumulator = Accumulator::new(net.clone());
        let output = |game: &Game| with_isa!(cpu, |isa| accumulator.evaluate(isa, game.position()));
        games.iter().map(output).collect()
    };
    Cpu::available().into_iter().map(along).collect()
}

fn games_of_one_variant() -> impl Strategy<Value = Vec<Game>> {
    prop::collection::vec(scattered_game(20), 1..30).prop_map(|mut games| {
        let variant = games[0].variant();
        games.retain(|game| game.variant() == variant);
        games
    })
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn updates_on_every_instruction_set_equal_the_definition(
        games in games_of_one_variant(), width in select(&WIDTHS[..]), seed: u64,
    ) {
        let weights = random_weights(games[0].variant(), width, seed, [100, 200, 127, 900]);
        let expected: Vec<_> = games.iter().map(|game| plain_output(&weights, game.position())).collect();
        for found in outputs(&weights, &games) {
            prop_assert_eq!(&found, &expected);
        }
    }

    #[test]
    fn instruction_sets_agree_even_where_sums_overflow(
        games in games_of_one_variant(), width in select(&WIDTHS[..]), seed: u64,
    ) {
        let all = outputs(&random_weights(games[0].variant(), width, seed, [i16::MAX; 4]), &games);
        prop_assert!(all.iter().all(|found| *found == all[0]));
    }

    #[test]
    fn any_damage_to_a_file_is_noticed(place: prop::sample::Index, flipped in 1..=u8::MAX) {
        let weights = random_weights(Variant::ENGLISH, 32, 0, [500; 4]);
        let mut bytes = weights.to_bytes();
        prop_assert_eq!(Weights::from_bytes(&bytes), Ok(weights));
        let place = place.index(bytes.len());
        prop_assert!(Weights::from_bytes(&bytes[..place]).is_err());
        bytes[place] ^= flipped;
        prop_assert!(Weights::from_bytes(&bytes).is_err());
    }
}

#[test]
fn each_game_has_its_own_built_in_net() {
    let labelled = BUILT_IN.iter().map(|(label, _)| Variant::from_label(label).unwrap());
    for variant in labelled.chain(Variant::ALL.iter().copied()) {
        assert_eq!(Net::built_in(variant).weights().variant, variant);
    }
}

#[test]
fn a_file_from_a_later_release_is_named_as_such() {
    let mut bytes = Net::built_in(Variant::NORMAL).weights().to_bytes();
    bytes.truncate(bytes.len() - 4);
    bytes[8] = 200;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    let message = Weights::from_bytes(&bytes).unwrap_err().to_string();
    assert_eq!(message, "the net has format version 200, which needs a newer damengine");
}

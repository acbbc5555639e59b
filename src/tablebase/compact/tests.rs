use std::path::Path;

use rand::RngExt;

use super::file::{self, CompactFile};
use super::grid::{Bits, Cell, Grid, LANES, transpose};
use super::runs;
use crate::cpu::Portable;
use crate::rules::Variant;
use crate::tablebase::index::{InverseIndex, SliceIndex};
use crate::tablebase::slice::Slice;
use crate::tablebase::source::Source;
use crate::tablebase::{Builder, Extent, TableSet, Verifier};
use crate::work::random_stream;

fn build(folder: &Path, variant: Variant, pieces: u32, distances: u32) {
    Builder::new(folder, variant, Extent { distances, ..Extent::new(pieces) })
        .run(&|_| {})
        .unwrap();
}

#[test]
fn a_tile_is_transposed() {
    let (mut random, [mut tile, mut expected]) = (random_stream(1, 0), [[Bits::NONE; LANES]; 2]);
    for _ in 0..20_000 {
        let [row, column] = [(); 2].map(|()| random.random_range(0..LANES));
        tile[row].set(column);
        expected[column].set(row);
    }
    transpose(&mut tile);
    assert!(tile == expected);
}

#[test]
fn in_every_game_both_kinds_of_table_agree_on_every_position() {
    for &variant in Variant::ALL {
        let folders = [3, 0].map(|distances| {
            let folder = tempfile::tempdir().unwrap();
            build(folder.path(), variant, 3, distances);
            folder
        });
        let [with_distances, compact] =
            folders.each_ref().map(|folder| TableSet::open(folder.path(), variant));
        for index in
            Slice::of_game(variant, 3).into_iter().map(|slice| SliceIndex::new(variant, slice))
        {
            let positions = InverseIndex::new(index);
            for position in (0..index.len()).filter_map(|number| positions.get(number)) {
                assert_eq!(
                    compact.value(&position).unwrap(),
                    with_distances.value(&position).unwrap(),
                    "{variant} {position:?}"
                );
            }
        }
    }
}

/// The builder has its own capture logic, which the verifier compares with the move generator.
#[test]
fn in_every_game_captures_of_several_pieces_follow_the_rules() {
    for &variant in Variant::ALL {
        let folder = tempfile::tempdir().unwrap();
        let pieces = match variant {
            Variant::ITALIAN | Variant::RUSSIAN => 5,
            // They capture as `normal`, `frisian` and `russian` do.
            Variant::CANADIAN | Variant::FRYSK | Variant::PODDAVKI | Variant::SPANTSIRETTI => 3,
            _ => 4,
        };
        build(folder.path(), variant, pieces, 2);
        let checked =
            Verifier::new(folder.path(), variant, pieces).collect::<Result<Vec<_>, _>>().unwrap();
        assert_eq!(checked.len(), Slice::of_game(variant, pieces).len());
    }
}

/// A grid for two kings against two, with random runs whose average length is about `run`.
fn random_grid(run: u32, seed: u64) -> Grid {
    let (mut random, mut value, mut strips) =
        (random_stream(seed, 0), 0, vec![vec![Cell::default(); 496]; 2]);
    for (row, column) in (0..496).flat_map(|row| (0..496).map(move |column| (row, column))) {
        value = if random.random_ratio(1, run) { random.random_range(0..3) } else { value };
        match value {
            1 => strips[column / LANES][row].won.set(column),
            2 => strips[column / LANES][row].lost.set(column),
            _ => {}
        }
    }
    Grid { strips }
}

/// A random half of the entries, whose values must be kept. The second strip has only 240 columns.
fn needed(strip: usize, row: usize) -> Bits {
    let Bits([a, b, c, d]) = Bits(random_stream(strip as u64, row as u64).random());
    Bits([a, b, c, d >> (16 * strip)])
}

fn stored(grid: &Grid) -> Vec<u8> {
    let (lengths, pages) = runs::encode(Portable, grid, 496, needed);
    file::to_bytes(Variant::ENGLISH, Slice([0, 2, 0, 2]), &lengths, &pages)
}

fn opened(bytes: Vec<u8>) -> crate::error::Result<CompactFile> {
    CompactFile::new(Source::from_bytes(&file::FORMAT, bytes)?)
}

#[test]
fn runs_of_any_length_read_back_and_any_damage_is_noticed() {
    for (run, seed) in [1, 3, 40, 2000, 100_000, u32::MAX].into_iter().zip(0..) {
        let (grid, mut seen) = (random_grid(run, seed), 0);
        let check = |strip: usize, row: usize, read: Cell| {
            let what_matters =
                |cell: Cell| [cell.won, cell.lost].map(|bits| (bits & needed(strip, row)).0);
            assert_eq!(what_matters(read), what_matters(grid.strips[strip][row]));
            seen += 1;
        };
        runs::decode(&opened(stored(&grid)).unwrap(), 496, check).unwrap();
        assert_eq!(seen, 2 * 496);

        let (whole, mut random) = (stored(&grid), random_stream(seed, 1));
        for _ in 0..100 {
            let mut bytes = whole.clone();
            bytes[random.random_range(0..whole.len())] ^= 16;
            assert!(opened(bytes).and_then(|table| table.check_all()).is_err());
        }
    }
}

#[test]
fn verifying_finds_wrong_values_behind_right_checksums() {
    let (folder, slice) = (tempfile::tempdir().unwrap(), Slice([0, 2, 0, 2]));
    build(folder.path(), Variant::ENGLISH, 4, 0);
    std::fs::write(file::path(folder.path(), Variant::ENGLISH, slice), stored(&random_grid(9, 1)))
        .unwrap();
    let first = Verifier::new(folder.path(), Variant::ENGLISH, 4).find_map(Result::err).unwrap();
    assert!(first.to_string().contains("0202 of english is wrong"), "{first}");
}

#[test]
fn a_file_that_shrinks_in_use_is_named_and_left_out() {
    use crate::tablebase::table::Table;
    let (variant, slice) = (Variant::ENGLISH, Slice([0, 2, 0, 2]));
    let [first, last] = ["W:WK1,K2:BK31,K32", "W:WK31,K32:BK1,K2"]
        .map(|fen| *crate::rules::Game::from_fen(variant, fen).unwrap().position());
    for (distances, name) in [(4, "english-0202.table"), (0, "english-0202.wdl")] {
        let (folder, mut tables) = (tempfile::tempdir().unwrap(), TableSet::new(variant));
        build(folder.path(), variant, 4, distances);
        tables.insert(Table::open(folder.path(), variant, slice, &mut 0).unwrap().unwrap());
        assert!(tables.value(&first).is_some());
        std::fs::write(folder.path().join(name), "").unwrap();
        assert_eq!((tables.value(&last), tables.value(&first)), (None, None));
        let problems = tables.take_problems();
        assert!(problems.len() == 1 && problems[0].to_string().contains(name), "{problems:?}");
    }
}

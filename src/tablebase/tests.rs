use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index as Pick, select};

use super::build::Builder;
use super::distance::file::{self, BLOCK, TableFile};
use super::index::{InverseIndex, SliceIndex};
use super::slice::Slice;
use super::verify::Verifier;
use super::*;
use crate::rules::{Game, Position, Variant};
use crate::testing::seeded;

const KINGS: Slice = Slice([0, 1, 0, 1]);

fn write(folder: &Path, slice: Slice, entries: &[Distance]) {
    let blocks: Vec<_> = entries.chunks(BLOCK).map(file::pack).collect();
    std::fs::write(
        file::path(folder, Variant::ENGLISH, slice),
        file::to_bytes(Variant::ENGLISH, slice, &blocks),
    )
    .unwrap();
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn numbers_and_positions_are_inverses(
        variant in select(Variant::ALL), slice in select(Slice::up_to(4)), picks in prop::collection::vec(any::<Pick>(), 50),
    ) {
        let (index, board) = (SliceIndex::new(variant, slice), variant.board());
        let positions = InverseIndex::new(index);
        for number in picks.iter().map(|pick| pick.index(index.len() as usize) as u64) {
            let Some(position) = positions.get(number) else { continue };
            prop_assert!(Game::from_position(variant, position).is_ok() && Slice::of(&position) == slice);
            let [own, enemy, kings] = [position.own, position.enemy, position.kings].map(|set| board.turned_set(set));
            let streaks = position.streaks.map(|streak| streak.turned(board));
            let for_black = Position { streaks, ..Position::new(enemy, own, kings, crate::board::Color::Black) };
            prop_assert_eq!([index.number(&position), index.number(&for_black)], [number; 2]);
        }
    }

    #[test]
    fn any_distances_read_back_and_any_damage_is_noticed(
        plies in prop::collection::vec(prop_oneof![0..40_u16, 0..30_000_u16, Just(u16::MAX)], 32 * 31), damaged: Pick,
    ) {
        let (folder, entries) = (tempfile::tempdir().unwrap(), plies.into_iter().map(Distance).collect::<Vec<_>>());
        write(folder.path(), KINGS, &entries);
        let open = || TableFile::open(folder.path(), Variant::ENGLISH, KINGS);
        prop_assert_eq!(open().unwrap().distances(0).unwrap().take(entries.len()).collect::<Vec<_>>(), entries);

        let path = file::path(folder.path(), Variant::ENGLISH, KINGS);
        let mut bytes = std::fs::read(&path).unwrap();
        *damaged.get_mut(&mut bytes) ^= 4;
        std::fs::write(path, bytes).unwrap();
        prop_assert!(open().and_then(|table| table.check_all()).is_err());
    }
}

#[test]
fn the_largest_slices_fit_the_index() {
    let largest = Slice::up_to(MOST_PIECES)
        .into_iter()
        .map(|slice| SliceIndex::new(Variant::NORMAL, slice).len())
        .max();
    // Two men and two kings a side: each pair of men chooses from 45 squares, and the pairs of kings
    // from the 46 and 44 that are left.
    assert_eq!(largest, Some(990 * 990 * 1035 * 946));
}

#[test]
fn verifying_finds_one_wrong_distance() {
    let folder = tempfile::tempdir().unwrap();
    Builder::new(folder.path(), Variant::ENGLISH, Extent::new(2)).run(&|_| {}).unwrap();
    let check = || Verifier::new(folder.path(), Variant::ENGLISH, 2).check(KINGS);
    let census = check().unwrap();
    assert_eq!(census.wins + census.draws + census.losses, 32 * 31, "one king has 32 squares");
    let longest = census.longest_win.unwrap();

    let table = TableFile::open(folder.path(), Variant::ENGLISH, KINGS).unwrap();
    let mut entries: Vec<_> = table.distances(0).unwrap().take(32 * 31).collect();
    drop(table);
    // Two more plies leave the entry a win, so only its distance is wrong.
    entries.iter_mut().find(|entry| entry.steps() == Some(longest)).unwrap().0 += 2;
    write(folder.path(), KINGS, &entries);
    assert!(check().unwrap_err().to_string().contains("does not follow from its moves"));
}

#[test]
fn a_conversion_keeps_the_value_and_comes_no_later_than_the_end() {
    for variant in [
        Variant::ENGLISH,
        Variant::RUSSIAN,
        Variant::LOSING,
        Variant::CONTINENTAL,
        Variant::FRISIAN,
    ] {
        let tables = Tablebase::built_in().of(variant).unwrap();
        assert!(tables.is_ready(|| true));
        for slice in Slice::of_game(variant, 3) {
            let index = SliceIndex::new(variant, slice);
            let all = InverseIndex::new(index);
            for position in (0..index.len()).step_by(1999).filter_map(|number| all.get(number)) {
                // Interrupt the work at every third check, as a clock would, so that it has to
                // resume.
                let mut asked = 0;
                let mut attempt = || {
                    tables.distances_to_conversion(&[position], &mut || {
                        asked += 1;
                        asked % 3 != 0
                    })
                };
                let found = std::iter::repeat_with(&mut attempt).flatten().next().unwrap()[0];
                let whole = tables.distance(&position).unwrap();
                assert_eq!(found.value(), whole.value(), "{variant} {position:?}");
                assert!(found.steps() <= whole.steps(), "{variant} {position:?}");
            }
        }
    }
}

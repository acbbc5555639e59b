//! The parameters `skill` and `variety`.

use std::collections::HashSet;

use crate::referee::results;
use crate::support::*;

/// The move that each of twenty seeds plays.
fn choices(set_up: &str, go: &str) -> HashSet<String> {
    let search = |seed| format!("set-param name=seed value={seed}\nnew-game\n{go}\n");
    let lines =
        script(format!("{set_up}\nlevel depth=10\n") + &(1..=20).map(search).collect::<String>());
    with_command(&lines, "done").iter().map(|done| field(done, "move").into()).collect()
}

#[test]
fn a_higher_skill_wins() {
    for (low, high) in [(1, 3), (3, 6), (6, 10)] {
        let report = Folder::new().json(&format!(
            "match --games 20 --concurrency 2 --tt-size 14 --each nodes=10000 \
             --engine option.skill={high} --engine option.skill={low}"
        ));
        let [wins, _, losses] = results(&report)[0];
        assert!(wins > 2 * losses + 1, "{low} {high} {report}");
    }
}

#[test]
fn a_beginner_misses_a_combination_but_gives_no_man_away() {
    let beginner = "set-param name=skill value=1";
    let trap = format!("{beginner}\npos moves=\"32-28 18-23 37-32\"");
    assert!(choices(&trap, "go think").len() > 2);
    // 23-29 starts a combination that wins material, and analysis ignores the skill.
    assert_eq!(choices(&trap, "go analyze"), HashSet::from(["23-29".into()]));
    // 28-23 and 28-22 each lose a man for nothing.
    let calm = choices(&format!("{beginner}\npos fen=W:W28,44-50:B1-5,12,13,18"), "go think");
    assert!(calm.len() > 2 && !calm.contains("28-23") && !calm.contains("28-22"), "{calm:?}");
}

#[test]
fn variety_varies_the_opening_and_a_seed_repeats_it() {
    let varied = "set-param name=variety value=true";
    let seeded = choices(varied, "go think");
    assert!(seeded.len() > 2 && seeded == choices(varied, "go think"), "{seeded:?}");
    assert!(choices(varied, "set-param name=seed value=0\ngo think").len() > 1);
    let middle_game = "pos fen=W:W25,32,33,35,38,40,42,45,49:B8,10,11,14-16,18-20";
    assert_eq!(choices(&format!("{varied}\n{middle_game}"), "go"), choices(middle_game, "go"));
}

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::select;

use super::ordering::{HistoryTable, MoveCode, MovePicker};
use super::*;
use crate::cpu::Cpu;
use crate::eval::Score;
use crate::rules::{Game, Variant, with_rules};
use crate::testing::{game_after, played_game, scattered_game, seeded};
use crate::{Options, Searcher};

/// Every report of a fresh search.
fn reports(game: &Game, params: &[(&str, &str)], limits: Limits) -> Vec<Info> {
    let mut chosen = Options::default();
    for (name, value) in [("tt-size", "16")].iter().chain(params) {
        chosen.set(name, value).unwrap();
    }
    let mut infos = Vec::new();
    let best = Searcher::new(chosen)
        .unwrap()
        .search_with(game, limits, &mut |info: &Info| infos.push(info.clone()))
        .unwrap()
        .info;
    assert_eq!(infos.last().map(|info| &info.pv), Some(&best.pv));
    infos
}

fn best(game: &Game, params: &[(&str, &str)], limits: Limits) -> Info {
    reports(game, params, limits).pop().unwrap()
}

fn to_depth(depth: u32) -> Limits {
    Limits::new().depth(depth).mode(Mode::Analyze)
}

fn assert_is_legal(game: &Game, info: &Info) {
    let mut game = game.clone();
    assert!(!info.pv.is_empty());
    info.pv.iter().for_each(|&played| game.play(played).unwrap());
}

fn playable_game() -> impl Strategy<Value = Game> {
    let scattered = scattered_game(6).prop_filter("has a move", |game| game.outcome().is_none());
    prop_oneof![played_game(), scattered]
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn the_plain_searches_agree(
        game in playable_game(), depth in 1..=5_u32, bits in select(&["4", "16"][..]),
        eval in select(&["net", "basic", "defensive", "central", "weighted"][..]),
    ) {
        let [minimax, alphabeta, exact] = ["minimax", "alphabeta", "exact"].map(|search| {
            best(&game, &[("search", search), ("eval", eval), ("tt-size", bits)], to_depth(depth))
        });
        prop_assert_eq!((alphabeta.score, exact.score), (minimax.score, minimax.score));
        prop_assert!(alphabeta.statistics.nodes <= minimax.statistics.nodes);
        [minimax, alphabeta, exact].iter().for_each(|info| assert_is_legal(&game, info));
    }

    #[test]
    fn minimax_calls_itself_once_for_every_sequence(game in playable_game(), depth in 1..=4_u32) {
        let counts = best(&game, &[("search", "minimax")], to_depth(depth)).statistics;
        let sequences = (0..=depth).map(|depth| game.perft(depth).ok());
        prop_assert_eq!(Some(counts.nodes), sequences.sum());
        prop_assert_eq!((counts.cutoffs, counts.skipped, counts.tt_hits), (0, 0, 0));
    }

    #[test]
    fn at_depth_two_alphabeta_skips_exactly_what_minimax_does_more(game in playable_game()) {
        let [all, pruned] = ["minimax", "alphabeta"]
            .map(|search| best(&game, &[("search", search)], to_depth(2)).statistics);
        prop_assert_eq!(pruned.nodes + pruned.skipped, all.nodes);
    }

    #[test]
    fn every_line_is_legal_and_the_counts_add_up(
        game in playable_game(), nodes in 1..30_000_u64,
        threads in select(&["1", "3"][..]), lines in select(&["1", "4"][..]),
    ) {
        let params = [("threads", threads), ("multi-pv", lines), ("tt-size", "8")];
        let mut earlier = Statistics::default();
        for info in reports(&game, &params, Limits::new().nodes(nodes)) {
            assert_is_legal(&game, &info);
            let counts = info.statistics;
            prop_assert!(counts.nodes >= earlier.nodes && counts.cutoffs >= earlier.cutoffs);
            prop_assert!(counts.first_move_cutoffs <= counts.cutoffs && counts.cutoffs <= counts.nodes);
            prop_assert!(counts.tt_cutoffs <= counts.tt_hits && counts.tt_hits <= counts.nodes);
            earlier = counts;
        }
    }

    #[test]
    fn threads_report_each_depth_once_and_end_on_the_last(game in playable_game(), depth in 1..=9_u32) {
        let mut infos = reports(&game, &[("threads", "4")], to_depth(depth));
        infos.iter().for_each(|info| assert_is_legal(&game, info));
        prop_assert_eq!(infos.pop().unwrap().depth, depth);
        // The last report may repeat a depth, with the final counts.
        prop_assert!(infos.is_sorted_by(|earlier, later| earlier.depth < later.depth));
    }

    #[test]
    fn postponed_moves_come_last_and_only_once(game in played_game(), postponed: u128) {
        let legal = game.legal_moves();
        prop_assume!(legal.first().is_some_and(|first| !first.is_capture()));
        let history = HistoryTable::default();
        let first = if game.variant().board().is_wide() { MoveCode::of_quiet(legal[0]) } else { MoveCode::of_quiet(legal[0].cast::<u64>()) };
        let mut picker = MovePicker::new(first, MoveCode::NONE, 0, 0);
        let (mut early, mut put_off, mut late) = (Vec::new(), HashSet::new(), HashSet::new());
        while let Some(next) = with_rules!(game.variant(), |rules| picker.next(rules, &game.position().cast(), &[], &history).map(|next| next.cast::<u128>())) {
            if put_off.contains(&next) {
                prop_assert!(!picker.postpone() && late.insert(next));
            } else if picker.tried_before() > 0 && postponed >> next.to().index() & 1 != 0 {
                prop_assert!(picker.postpone() && put_off.insert(next));
            } else {
                prop_assert!(late.is_empty());
                early.push(next);
            }
        }
        prop_assert_eq!((early[0], early.len() + late.len()), (legal[0], legal.len()));
        prop_assert_eq!(late, put_off);
    }

    #[test]
    fn every_instruction_set_searches_the_same_tree(game in playable_game()) {
        let search = |(name, _)| {
            let info = best(&game, &[("simd", name)], Limits::new().nodes(20_000));
            (info.score, info.pv, info.statistics)
        };
        let results: Vec<_> = Cpu::available().into_iter().map(search).collect();
        prop_assert!(results.iter().all(|result| *result == results[0]));
    }

    #[test]
    fn a_cleared_searcher_is_as_good_as_new(game in playable_game(), nodes in 1..20_000_u64) {
        let mut searcher = Searcher::new(Options { tt_size: 8, ..Options::default() }).unwrap();
        let [first, _, again] = [10_000, nodes, 10_000].map(|nodes| {
            searcher.clear();
            let info = searcher.search(&game, Limits::new().nodes(nodes)).unwrap().info;
            (info.score, info.pv, info.statistics)
        });
        prop_assert_eq!(first, again);
    }

    #[test]
    fn several_lines_have_the_values_of_their_moves(game in playable_game()) {
        let infos = reports(&game, &[("search", "exact"), ("multi-pv", "3")], to_depth(4));
        let last = &infos[infos.len() - game.legal_moves().len().min(3)..];
        prop_assert!(last.is_sorted_by_key(|info| info.score));
        for (info, rank) in last.iter().rev().zip(1..) {
            prop_assert_eq!(info.rank, Some(rank));
            let mut next = game.clone();
            next.play(info.pv[0]).unwrap();
            let reply = match next.legal_moves().len() {
                0 if next.outcome().unwrap().winner == Some(next.turn()) => -Score::loss_at(0),
                0 => Score::loss_at(0),
                _ => best(&next, &[("search", "minimax")], to_depth(3)).score,
            };
            prop_assert_eq!(info.score, if next.turn() == game.turn() { reply } else { -reply }.delayed(1));
        }
    }
}

#[test]
fn the_exact_search_saves_all_but_half_a_percent_of_minimax() {
    let game = Game::new(Variant::ENGLISH);
    let [minimax, exact] = ["minimax", "exact"]
        .map(|search| best(&game, &[("search", search), ("eval", "defensive")], to_depth(9)));
    assert_eq!(exact.score, minimax.score);
    assert!(exact.statistics.nodes * 200 <= minimax.statistics.nodes, "{:?}", exact.statistics);
}

#[test]
fn a_node_limit_is_met_exactly() {
    let info = best(&Game::new(Variant::NORMAL), &[], Limits::new().nodes(12_345));
    assert_eq!(info.statistics.nodes, 12_345);
}

#[test]
fn forced_results_count_their_plies() {
    // A forced result is shown as 100 less a hundredth for each ply until the game ends.
    for (fen, score) in [("W:W28:B23", "99.99"), ("W:W33:B2", "99.83"), ("W:W36:B26", "-99.98")] {
        let game = game_after(Variant::NORMAL, fen, "");
        assert_eq!(best(&game, &[], to_depth(40)).score.to_string(), score, "{fen}");
    }
}

#[test]
fn only_the_third_occurrence_is_a_draw_but_the_second_is_avoided_too() {
    let after = |moves: &str| {
        let game = game_after(Variant::ENGLISH, "B:WK29,K30,K31:BK1", moves);
        let info = best(&game, &[("eval", "basic")], to_depth(6));
        (game.move_text(info.pv[0]), info.score.men())
    };
    // Black has one king against three, so it takes a draw by repetition, and White avoids one.
    let round = "1-5 29-25 5-1 25-29";
    assert_eq!(after("1-5 29-25 5-9 25-29 9-5 30-26 5-1 26-30"), ("1-5".into(), 0.0));
    let (again, score) = after(round);
    assert!(again == "1-5" && score < -0.5, "{again} {score}");
    let (ahead, score) = after("1-5 29-25 5-1");
    assert!(ahead != "25-29" && score > 3.0, "{ahead} {score}");
}

#[test]
fn a_halved_score_meets_a_window_exactly_when_the_whole_one_meets_it_doubled() {
    let scores = || (-30_000..=30_000).step_by(97).chain(-4..=4).map(Score);
    let possible = |score: &Score| score.is_decided() || *score == Score::estimate(score.0);
    for alpha in scores().filter(possible) {
        let doubled = window::Window::above(alpha).doubled();
        assert!(!doubled.is_pv());
        for score in scores().filter(possible) {
            assert_eq!(score.halved() > alpha, score > doubled.alpha, "{alpha:?} {score:?}");
        }
    }
}

/// The scores of searches that follow each other with one table.
fn scores_in_turn<const N: usize>(searches: [(&Game, u32); N]) -> [Score; N] {
    let mut searcher = Searcher::new(Options::default()).unwrap();
    searches.map(|(game, depth)| {
        // The history table would change the reductions, and with them the score.
        searcher.state.thread_states.clear();
        searcher.search(game, to_depth(depth)).unwrap().info.score
    })
}

#[test]
fn the_table_carries_no_score_to_another_count_or_history() {
    let late = include_str!("../../tests/data/engine/stale-count.hub").split("moves=\"").nth(1);
    let late =
        game_after(Variant::ENGLISH, "W:WK8,K16:BK26", late.unwrap().split('"').next().unwrap());
    let fresh = Game::starting_from(Variant::ENGLISH, *late.position());
    let [drawn, won, drawn_again] = scores_in_turn([(&late, 30), (&fresh, 36), (&late, 24)]);
    assert_eq!([drawn, won, drawn_again].map(Score::plies_to_end), [None, Some(25), None]);

    let worn = game_after(Variant::ENGLISH, "B:WK2,K15:BK21", "21-17 2-7 17-21 7-2 21-17 2-7");
    let fresh = Game::starting_from(Variant::ENGLISH, *worn.position());
    let [alone] = scores_in_turn([(&fresh, 20)]);
    assert_eq!(scores_in_turn([(&worn, 20), (&fresh, 20)])[1], alone);
}

#[test]
fn a_proved_win_outlasts_a_shallow_search() {
    let game = game_after(Variant::ENGLISH, "W:WK1,K12:BK18", "");
    let [deep, shallow] = scores_in_turn([(&game, 36), (&game, 3)]);
    assert_eq!((deep.plies_to_end(), shallow), (Some(25), deep));
}

#[test]
fn the_search_sees_a_move_count_run_out() {
    let game = game_after(Variant::NORMAL, "W:WK48,K49:BK2", "");
    assert!(best(&game, &[("eval", "basic")], to_depth(2)).score.men() > 1.0);
    assert_eq!(best(&game, &[("eval", "basic")], to_depth(24)).score, Score::DRAW);
}

#[test]
fn a_game_drawn_by_rule_is_still_played_with_care() {
    let game =
        game_after(Variant::ENGLISH, "B:WK29,K30,K31:BK1", &"1-5 29-25 5-1 25-29 ".repeat(2));
    assert!(game.outcome().is_some());
    assert!(best(&game, &[("eval", "basic")], to_depth(4)).score.men() < -3.0);
}

#[test]
fn a_seed_decides_between_equal_moves() {
    let game = Game::new(Variant::NORMAL);
    let choice = |seed: u32| {
        best(&game, &[("eval", "basic"), ("seed", &seed.to_string())], to_depth(2)).pv[0]
    };
    assert_eq!(choice(1), choice(1));
    assert!((2..10).any(|seed| choice(seed) != choice(1)));
}

/// Plays the first move of `line`, and checks that a search of one node keeps the win against every
/// defence.
fn assert_is_finished(game: &Game, line: &Info, searcher: &mut Searcher) {
    let next = game.after(line.pv[0]);
    assert!(next.outcome().is_none_or(|end| end.winner == Some(game.turn())));
    let defences = next.legal_moves().into_iter().map(|reply| next.after(reply));
    for after in defences {
        if let Some(end) = after.outcome() {
            assert_eq!(end.winner, Some(game.turn()));
            continue;
        }
        let hurried = searcher.search(&after, Limits::new().nodes(1)).unwrap().info;
        // A single legal move has no transposition table entry, and needs none.
        assert!(hurried.score > line.score || after.legal_moves().len() == 1, "{}", after.fen());
        assert_is_finished(&after, &Info { score: line.score + 2, ..hurried }, searcher);
    }
}

#[test]
fn a_proved_win_is_finished_with_no_time_to_think() {
    for (variant, fen) in [
        ("bt", "W:W23,25,28,30,32,35,36,37,38,39,44,49:B5,8,10,12,14,15,16,18,19,20,24,26"),
        ("losing", "W:W6,21,32,33,39,40,41,43,44,47,48:B1,4,8,9,10,12,19,30,36"),
        ("losing", "B:WK3,K15,16,30,34,37,40,41,43,47,48,49,50:B2,6,7,8,12,17,39"),
        ("losing", "B:W27,28,29,31,33,41,43,47,49:B8,11,16,17,19,30"),
        ("normal", "B:WK2:B1,K3,34,K35,K50"),
        ("russian", "W:WK23,K26,K29:B21,K31"),
    ] {
        let game = Game::from_fen(variant.parse().unwrap(), fen).unwrap();
        let mut searcher = Searcher::new(Options { tt_size: 18, ..Options::default() }).unwrap();
        let mut lines = (1..30).map(|depth| searcher.search(&game, to_depth(depth)).unwrap().info);
        let proof = lines.find(|line| line.score.is_forced()).unwrap();
        assert_is_finished(&game, &proof, &mut searcher);
    }
}

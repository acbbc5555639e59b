use std::time::Duration;

use damengine::{Game, Limits, Variant};

use crate::board::*;
use crate::level::limits;
use crate::session::GuiSession;
use crate::settings::Settings;

fn session(name: &str) -> GuiSession {
    let mut session = GuiSession::new(GameType::of_file(name), Settings::load(None));
    session.execute("set hashsize 1").unwrap();
    session
}

#[test]
fn the_file_name_picks_the_game() {
    let of = |path| GameType::of_file(path).variant;
    assert_eq!(of(r"C:\Italian\engines\damengine-RUSSIAN.dll"), Variant::RUSSIAN);
    assert_eq!(of(r"C:\Italian\engines\damengine.dll"), Variant::ENGLISH);
}

#[test]
fn every_game_starts_as_the_gui_sets_it_up() {
    let mut start = GuiBoard::default();
    for (x, y) in (0..64).map(|index| (index / 8, index % 8)).filter(|(x, y)| (x + y) % 2 == 0) {
        start[x][y] = [BLACK | MAN, 0, WHITE | MAN][usize::from(y > 2) + usize::from(y > 4)];
    }
    for kind in GAME_TYPES {
        assert_eq!(kind.board(&Game::new(kind.variant)), start, "{kind:?}");
    }
}

#[test]
fn whole_games_leave_the_board_as_the_rules_do() {
    for kind in GAME_TYPES {
        let (session, mut game) = (session(kind.variant.name()), Game::new(kind.variant));
        for _ in 0..120 {
            let (board, color) = (kind.board(&game), [WHITE, BLACK][game.turn() as usize]);
            let chosen = session.task(&board, color).unwrap().run(
                &mut None,
                Limits::new().depth(2),
                &|_| {},
                &|| false,
            );
            let Some(record) = chosen.unwrap() else { break };
            let [from, to] = [record.from, record.to].map(|at| kind.theirs.number(at));
            assert!(session.find_move(&board, color, from, to).is_some());
            let after = |&legal: &_| {
                let mut next = game.clone();
                next.play(legal).map(|()| next).ok()
            };
            let mut nexts = game.legal_moves().iter().filter_map(after).collect::<Vec<_>>();
            nexts.retain(|next| kind.board(next) == record.applied_to(board));
            game = nexts.pop().unwrap();
        }
    }
}

#[test]
fn move_lists_have_the_form_that_the_gui_reads() {
    let mut english = session("english");
    assert_eq!(english.execute("get movelist B:W1:B").unwrap(), "movelist 0");
    assert_eq!(
        english.execute("get movelist B:W18,K27:B14").unwrap(),
        "movelist 1,2,6,10,14,32,23,18,5,32,27,9;"
    );
    assert!(session("russian").execute("get movelist B:W1:B").is_err());
}

#[test]
fn the_history_lets_a_lost_side_claim_a_repetition() {
    let (mut session, kind) = (session("english"), GAME_TYPES[0]);
    let (fen, moves) = ("B:WK29,K30,K31,K32:BK1", "1-5 29-25 5-9 25-29 9-5 30-26 5-1 26-30");
    let (board, status) =
        (kind.board(&Game::from_fen(kind.variant, fen).unwrap()), std::cell::RefCell::default());
    let score = |session: &GuiSession| {
        let show = |text: &str| drop(status.replace(text.to_owned()));
        session
            .task(&board, BLACK)
            .unwrap()
            .run(&mut None, Limits::new().depth(4), &show, &|| false)
            .unwrap();
        status.take()
    };
    assert!(score(&session).starts_with("score -"));
    session.execute(&format!("set gamehist {fen} {moves}")).unwrap();
    assert!(score(&session).starts_with("score 0.00"));
}

#[test]
fn three_kings_against_one_on_the_long_diagonal_are_a_draw_with_no_tables_set_up() {
    for name in ["russian", "brazilian"] {
        let (mut session, kind) = (session(name), GameType::of_file(name));
        let start = Game::from_fen(kind.variant, "W:WKb8,Ka3,Kg1:BKa1").unwrap();
        let (mut game, mut history) = (start.clone(), start.fen());
        while game.outcome().is_none() {
            session.execute(&format!("set gamehist {history}")).unwrap();
            let (board, status) = (kind.board(&game), std::cell::RefCell::new(String::new()));
            let task = session.task(&board, [WHITE, BLACK][game.turn() as usize]).unwrap();
            let show = |text: &str| drop(status.replace(text.into()));
            let record =
                task.run(&mut None, Limits::new().depth(2), &show, &|| false).unwrap().unwrap();
            assert!(
                status.borrow().starts_with("score 0.00 (proven draw)"),
                "{history}: {status:?}"
            );
            let [from, to] = [record.from, record.to].map(|at| kind.theirs.number(at));
            game.play(game.parse_move(&format!("{from}-{to}")).unwrap()).unwrap();
            history += &format!(" {from}-{to}");
        }
        assert_eq!(game.outcome().unwrap().winner, None, "{history}");
    }
}

#[test]
fn czech_numbers_are_translated_and_square_names_are_not() {
    let renumber = |text| GameType::renumber(text, SquareOrder::Spanish, SquareOrder::English);
    assert_eq!(renumber("W:WK1,c3:B32 1-5"), "W:WK29,c3:B4 29-25");
}

#[test]
fn options_are_checked_and_kept() {
    let mut session = session("english");
    session.execute("set hashsize 100").unwrap();
    assert_eq!(session.execute("get hashsize").unwrap(), "64");
    assert!(session.execute("set skill 11").unwrap_err().contains("from 1 to 10"));
    assert!(session.execute("set gametype 20").is_err());
    for unknown in ["get nonsense", "set allscores 1", "help", ""] {
        assert_eq!(session.execute(unknown), Err("?".into()));
    }
}

#[test]
fn options_outlast_the_run() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("new/damengine.ini");
    let start = || GuiSession::new(GAME_TYPES[0], Settings::load(Some(file.clone())));
    start().execute("set hashsize 2").unwrap();
    start().execute("set book 0").unwrap();
    assert_eq!(["get hashsize", "get book"].map(|get| start().execute(get).unwrap()), ["2", "0"]);

    std::fs::write(&file, "\u{feff}net = gone.net\r\nskill = 3\r\n").unwrap();
    let task = start().task(&GAME_TYPES[0].board(&Game::new(Variant::ENGLISH)), BLACK).unwrap();
    assert!(task.notice.contains("gone.net") && task.options.skill == 3);
    start().execute("set skill 4").unwrap();
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "net=gone.net\nskill=4\n");
}

#[test]
fn the_hash_table_outlasts_the_move() {
    let mut session = session("english");
    session.execute("set book 0").unwrap();
    let task = session.task(&GAME_TYPES[0].board(&Game::new(Variant::ENGLISH)), BLACK).unwrap();
    // A repeated search now and then changes its mind and takes long, so sum over many depths.
    let mut nodes = [0; 2];
    for depth in 10..=20 {
        let mut kept = None;
        for sum in &mut nodes {
            let status = std::cell::RefCell::new(String::new());
            let show = |text: &str| drop(status.replace(text.into()));
            task.run(&mut kept, Limits::new().depth(depth), &show, &|| false).unwrap();
            *sum += status.take().split(' ').nth(4).unwrap().parse::<u64>().unwrap();
        }
    }
    assert!(2 * nodes[1] < nodes[0], "{nodes:?}");
}

#[test]
fn clocks_are_read_in_their_unit() {
    let [second, minute] = [1, 60].map(Duration::from_secs);
    assert_eq!(limits(1.0, 3 << 2, 600 << 16 | 10), Limits::new().clock(minute, second, None));
    // pydraughts writes the unit one bit too high, and then only the seconds can be trusted.
    assert_eq!(limits(1.0, 3 << 3, 600 << 16 | 10), Limits::new().move_time(second));
    assert_eq!(limits(-1.0, 0, 0), Limits::new().move_time(Duration::ZERO));
}

//! Plays a CheckerBoard DLL against itself as the GUI would, and prints the game as PDN.
//!
//! `host DLL [SECONDS]`. It shares no code with the DLL, and knows no rules: it checks that board,
//! move record and `islegal` agree, and `damengine pdn check` can judge the moves. It leaves the
//! DLL's option `dbpath` empty.

#![allow(unsafe_code)]

use std::error::Error;
use std::ffi::{CStr, CString, c_char};
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::time::Duration;

use libloading::Library;

type Board = [[i32; 8]; 8];
type MoveRecord = [i32; 67];
type Text = [u8; 1024];
type Command = unsafe extern "system" fn(*const c_char, &mut Text) -> i32;
type IsLegal = unsafe extern "system" fn(&Board, i32, i32, i32, &mut MoveRecord) -> i32;
type GetMove = unsafe extern "system" fn(
    &mut Board,
    i32,
    f64,
    &mut Text,
    &AtomicI32,
    i32,
    i32,
    &mut MoveRecord,
) -> i32;

const WHITE: i32 = 1;
const BLACK: i32 = 2;
const KING: i32 = 8;
const LOSS: i32 = 2;
/// The GUI calls a draw after this many reversible plies.
const REVERSIBLE_PLIES: usize = 79;

struct Dll {
    command: Command,
    is_legal: IsLegal,
    get_move: GetMove,
}

impl Dll {
    fn ask(&self, command: &str) -> Option<String> {
        let (command, mut reply) = (CString::new(command).ok()?, [0; _]);
        // SAFETY: the arguments are those of the API.
        let is_handled = unsafe { (self.command)(command.as_ptr(), &mut reply) } == 1;
        is_handled.then_some(CStr::from_bytes_until_nul(&reply).ok()?.to_string_lossy().into())
    }

    fn choose(
        &self,
        board: &mut Board,
        color: i32,
        seconds: f64,
        stop: &AtomicI32,
    ) -> Option<MoveRecord> {
        let (mut status, mut record) = ([0; _], [0; _]);
        // SAFETY: the arguments are those of the API.
        let result =
            unsafe { (self.get_move)(board, color, seconds, &mut status, stop, 2, 0, &mut record) };
        (result != LOSS).then_some(record)
    }

    fn allows(&self, board: &Board, color: i32, from: i32, to: i32) -> bool {
        // SAFETY: the arguments are those of the API.
        unsafe { (self.is_legal)(board, color, from, to, &mut [0; _]) == 1 }
    }
}

/// The GUI's number of a square.
fn number(game_type: u32, x: i32, y: i32) -> i32 {
    match game_type {
        22 => 4 * y + x / 2 + 1,
        24 | 29 => 32 - 4 * y - x / 2,
        _ => 4 * y + 4 - x / 2,
    }
}

fn squares() -> impl Iterator<Item = (i32, i32)> {
    (0..64).map(|index| (index / 8, index % 8)).filter(|(x, y)| (x + y) % 2 == 0)
}

fn fen(game_type: u32, board: &Board, color: i32) -> String {
    let list = |side: i32| {
        let text = |(x, y): (i32, i32)| {
            let piece = board[x as usize][y as usize];
            let crown = if piece & KING == 0 { "" } else { "K" };
            (piece & side != 0).then(|| format!("{crown}{}", number(game_type, x, y)))
        };
        squares().filter_map(text).collect::<Vec<_>>().join(",")
    };
    format!("{}:W{}:B{}", if color == WHITE { 'W' } else { 'B' }, list(WHITE), list(BLACK))
}

/// Plays a record on the board, and returns its path.
fn play(board: &mut Board, record: &MoveRecord) -> Vec<(i32, i32)> {
    let coordinates = |offset: usize| (record[offset], record[offset + 1]);
    let mut swap =
        |(x, y): (i32, i32), new| std::mem::replace(&mut board[x as usize][y as usize], new);
    let taken = record[0] as usize;
    assert_eq!(swap(coordinates(3), 0), record[2], "the piece that moves");
    (0..taken).for_each(|hop| {
        assert_eq!(swap(coordinates(31 + 2 * hop), 0), record[55 + hop], "a victim")
    });
    assert_eq!(swap(coordinates(5), record[1]), 0, "the square moved to");
    let landings = (1..taken).map(|hop| coordinates(7 + 2 * hop));
    [coordinates(3)].into_iter().chain(landings).chain([coordinates(5)]).collect()
}

fn play_game(dll: &Dll, seconds: f64) -> Result<(), Box<dyn Error>> {
    let game_type: u32 = dll.ask("get gametype").ok_or("no game type")?.parse()?;
    let lists_moves = dll.ask("get movelist B:W1:B").is_some_and(|reply| reply == "movelist 0");
    let mut color = if matches!(game_type, 21 | 26) { BLACK } else { WHITE };
    let mut board = Board::default();
    for (x, y) in squares() {
        board[x as usize][y as usize] = [6, 6, 6, 0, 0, 5, 5, 5][y as usize];
    }

    // An hour, which the stop flag has to cut short.
    let stop = AtomicI32::new(0);
    std::thread::scope(|scope| {
        scope.spawn(|| (std::thread::sleep(Duration::from_millis(100)), stop.store(1, Relaxed)));
        dll.choose(&mut board.clone(), color, 3600.0, &stop).ok_or("no move after a stop")
    })?;

    // PDN numbers the squares of czech as those of russian.
    let pdn_type = if game_type == 29 { 25 } else { game_type };
    println!("[Event \"{}\"]\n[GameType \"{game_type}\"]", dll.ask("name").ok_or("no name")?);
    println!("[FEN \"{}\"]\n", fen(pdn_type, &board, color));
    let mut history = vec![fen(game_type, &board, color)];
    while history.len() <= REVERSIBLE_PLIES {
        dll.ask(&format!("set gamehist {}", history.join(" "))).ok_or("the history is refused")?;
        let mut after = board;
        let Some(record) = dll.choose(&mut after, color, seconds, &AtomicI32::new(0)) else {
            break;
        };
        let [from, to] = [3, 5].map(|offset| number(game_type, record[offset], record[offset + 1]));
        assert!(dll.allows(&board, color, from, to) && !dll.allows(&board, color ^ 3, from, to));
        if lists_moves {
            let list = dll.ask(&format!("get movelist {}", fen(game_type, &board, color)));
            let entry = format!("{},{},{},{from},{to}", record[0], record[2], record[1]);
            assert!(list.is_some_and(|list| list.contains(&entry)), "{entry} is not listed");
        }
        let path =
            play(&mut board, &record).into_iter().map(|(x, y)| number(pdn_type, x, y).to_string());
        assert_eq!(board, after, "the record and the board");
        println!("{}", path.collect::<Vec<_>>().join(if record[0] == 0 { "-" } else { "x" }));
        color ^= WHITE | BLACK;
        history.push(format!("{from}-{to}"));
        if record[0] > 0 || record[2] & KING == 0 {
            history = vec![fen(game_type, &board, color)];
        }
    }
    println!("*\n");
    Ok(())
}

/// Sets a folder with an accent in its name, in the system's code page as the GUI does, and reads it
/// back. That takes a Western code page on Windows.
fn check_accents(dll: &Dll) -> Result<(), Box<dyn Error>> {
    let name =
        if cfg!(windows) { &b"tablas-espa\xf1olas"[..] } else { "tablas-españolas".as_bytes() };
    let (command, mut reply) = (CString::new([b"set dbpath ", name].concat())?, [0; _]);
    std::fs::create_dir_all("tablas-españolas")?;
    // SAFETY: the arguments are those of the API.
    let results = unsafe {
        [&*command, c"get dbpath"].map(|command| (dll.command)(command.as_ptr(), &mut reply))
    };
    std::fs::remove_dir("tablas-españolas")?;
    dll.ask("set dbpath");
    let is_whole =
        results == [1, 1] && CStr::from_bytes_until_nul(&reply)?.to_bytes().ends_with(name);
    Ok(is_whole.then_some(()).ok_or("a path with an accent did not reach the DLL whole")?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: host DLL [SECONDS]")?;
    let seconds = std::env::args().nth(2).map_or(Ok(0.02), |seconds| seconds.parse())?;
    // SAFETY: the user names a DLL that has CheckerBoard's API, and it outlives these functions.
    let (library, dll) = unsafe {
        let library = Library::new(path)?;
        let (command, is_legal) = (*library.get(b"enginecommand")?, *library.get(b"islegal")?);
        let dll = Dll { command, is_legal, get_move: *library.get(b"getmove")? };
        (library, dll)
    };
    check_accents(&dll)?;
    play_game(&dll, seconds)?;
    // A thread that the DLL had left running would crash now.
    library.close()?;
    std::thread::sleep(Duration::from_millis(100));
    Ok(())
}

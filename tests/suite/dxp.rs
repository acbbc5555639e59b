//! `dxp`, against itself and against a scripted peer on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use crate::support::*;

fn listen(folder: &Folder, options: &str) -> (Dialogue, String) {
    let mut engine =
        Dialogue::start(folder.command(&format!("dxp --listen 0 --tt-size 16 {options}")));
    let address = engine.until("listening")[0].replace("listening on ", "");
    assert!(address.starts_with("127.0.0.1:"));
    (engine, address)
}

struct Peer(BufReader<TcpStream>);

impl Peer {
    fn connect(address: &str) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Self(BufReader::new(stream))
    }

    /// Sends bytes as they are, with `|` for NUL.
    fn send(&mut self, text: &str) {
        self.0.get_mut().write_all(text.replace('|', "\0").as_bytes()).unwrap();
    }

    fn receive(&mut self) -> String {
        let mut bytes = Vec::new();
        self.0.read_until(0, &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap().trim_end_matches('\0').into()
    }

    /// Requests a game and returns the answer's code.
    fn request(&mut self, terms: &str) -> char {
        self.send(&format!("R01{:32}{terms}|", "peer"));
        self.receive().pop().unwrap()
    }
}

#[test]
fn either_end_may_be_the_initiator() {
    let initiator = "--initiator --games 2 --depth 5 --fen W:W31-40:B11-20 --chat hello";
    for (listener, connector) in [("--depth 1", initiator), (initiator, "--depth 1")] {
        let folder = Folder::new();
        let (engine, address) = listen(&folder, &format!("{listener} --pdn one.pdn"));
        let report = folder.json(&format!("dxp --connect {address} {connector} --pdn other.pdn"));
        let lines = engine.finish();
        assert_eq!(with_command(&lines, "game").len(), 2);
        assert!(report["games"][0]["color"] != report["games"][1]["color"]);
        assert!(report["chat"][0] == "hello" || lines[0] == "chat: hello");
        assert_eq!(folder.text("one.pdn"), folder.text("other.pdn"));
        assert!(folder.succeeds("pdn check one.pdn").contains("2 games, 0 bad"));
    }
}

#[test]
fn split_and_joined_messages_take_backs_and_chat_work() {
    let (engine, address) = listen(&Folder::new(), "--depth 4");
    drop(Peer::connect(&address));
    let mut peer = Peer::connect(&address);
    assert_eq!(peer.request("Z001000A"), '0');
    for piece in ["Chi|M00", "00322", "800", "|"] {
        peer.send(piece);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    assert!(peer.receive().starts_with('M'));
    peer.send("B002Z|B001W|M0000312600|");
    assert_eq!([peer.receive(), peer.receive(), peer.receive()[..1].into()], ["K2", "K0", "M"]);
    peer.send("B001Z|");
    assert_eq!([peer.receive(), peer.receive()[..1].into()], ["K0", "M"]);
    peer.send("E11|");
    assert_eq!([peer.receive(), peer.receive()], ["E01", ""]);
    assert_eq!(engine.finish(), ["chat: hi", "game 1: win as black against peer, 2 plies"]);
}

#[test]
fn the_engine_ends_a_game_without_a_move_or_at_the_limit() {
    let (engine, address) = listen(&Folder::new(), "");
    let mut peer = Peer::connect(&address);
    assert_eq!(peer.request(&format!("W000000BWz{}", "e".repeat(49))), '0');
    assert_eq!(peer.receive(), "E10");
    peer.send("E00|");
    assert_eq!(peer.request(&format!("W0.1001BWz{}w{}", "e".repeat(44), "eeee")), '0');
    assert_eq!(peer.receive(), "M0000464100");
    peer.send("M0000010600|");
    assert_eq!(peer.receive(), "E00");
    peer.send("E01|");
    assert_eq!(engine.finish().len(), 2);
}

#[test]
fn mistakes_are_named_and_the_game_goes_on_until_the_link_drops() {
    let folder = Folder::new();
    let (mut engine, address) = listen(&folder, "--depth 2 --pdn a.pdn");
    let mut peer = Peer::connect(&address);
    assert_eq!(peer.request("Z001000BWee"), '2');
    assert!(peer.receive().starts_with("Cerror: bad message"));
    assert_eq!(peer.request("Z001000A"), '0');
    let endless = "x".repeat(100_000);
    for (wrong, cause) in [
        ("Q", "'Q'"),
        ("M0000322200", "illegal move '32-22'"),
        (&endless, "longer than"),
        ("K0", "out of turn"),
    ] {
        peer.send(&format!("{wrong}|"));
        let chat = peer.receive();
        assert!(chat.starts_with("Cerror") && chat.contains(cause), "{chat}");
    }
    peer.send("M0000322800|");
    assert!(peer.receive().starts_with('M'));
    drop(peer);
    let (succeeded, errors) = engine.process.finish();
    assert!(
        !succeeded && errors.ends_with("closed the connection in the middle of a game\n"),
        "{errors}"
    );
    assert!(folder.text("a.pdn").contains("1. 32-28 "));
}

#[test]
fn a_port_that_is_taken_or_bad_is_named() {
    let (folder, taken) = (Folder::new(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    folder.fails(
        &format!("dxp --listen {}", taken.local_addr().unwrap()),
        "cannot listen on 127.0.0.1:",
    );
    folder.fails("dxp --connect 99999", "cannot connect to 127.0.0.1:99999");
    folder.fails("dxp", "--connect");
}

#[test]
fn an_initiator_gives_up_on_a_silent_partner_and_keeps_a_claimed_draw() {
    let accepted = format!("A{:32}0|", "peer");
    for (said, cause) in
        [("", "did not answer the request"), (&accepted[..], "fell silent in the middle")]
    {
        let (mut engine, address) = listen(&Folder::new(), "--initiator --minutes 0 --timeout 1");
        let mut peer = Peer::connect(&address);
        peer.send(said);
        let (succeeded, error) = engine.process.finish();
        assert!(!succeeded && error.contains(cause), "{error}");
    }
    let folder = Folder::new();
    let (engine, address) = listen(&folder, "--initiator --color black --pdn a.pdn");
    let mut peer = Peer::connect(&address);
    peer.send(&format!("{accepted}E20|"));
    assert_eq!(engine.finish(), ["game 1: draw as black against peer, 0 plies"]);
    assert!(folder.text("a.pdn").contains("ended by peer, which claimed a draw"));
}

#[test]
fn a_draw_that_is_claimed_in_a_lost_position_is_a_loss() {
    let folder = Folder::new();
    let (engine, address) = listen(&folder, "--initiator --color black --fen W:W46-50:B1-20");
    let mut peer = Peer::connect(&address);
    peer.send(&format!("A{:32}0|E20|", "peer"));
    assert_eq!(engine.finish(), ["game 1: win as black against peer, 0 plies"]);
}

#[test]
fn three_kings_against_one_are_a_draw_with_no_tables_set_up() {
    const LONE_KING: &str = "--initiator --fen W:WK4,K16,K49:BK46 --pdn a.pdn";
    let accepted = format!("A{:32}0|", "peer");
    let folder = Folder::new();
    let (engine, address) = listen(&folder, &format!("{LONE_KING} --color black"));
    let mut peer = Peer::connect(&address);
    peer.send(&format!("{accepted}E30|"));
    assert_eq!(engine.finish(), ["game 1: unfinished as black against peer, 0 plies"]);

    let (engine, address) = listen(&folder, &format!("{LONE_KING} --depth 4 --overwrite"));
    let mut peer = Peer::connect(&address);
    peer.send(&accepted);
    assert_eq!([&peer.receive()[..1], &peer.receive()[..1]], ["R", "M"]);
    peer.send("E20|");
    assert_eq!(engine.finish(), ["game 1: draw as white against peer, 1 plies"]);

    // At depth 1, only the built-in tables keep the lone king out of every trap.
    let (engine, address) = listen(&folder, "--depth 1");
    let report =
        folder.json(&format!("dxp --connect {address} {LONE_KING} --depth 10 --overwrite"));
    assert_eq!(report["games"][0]["result"], "draw");
    assert!(engine.finish()[0].starts_with("game 1: draw as black"));
}

//! What lasts between the GUI's calls: the game, its history and the options.

use std::collections::BTreeMap;
use std::time::Duration;

use damengine::{Color, Engine, Event, Game, Info, Limits};

use crate::board::{Board, KINDS, Kind, WHITE};
use crate::record::Record;

const NAME: &str = concat!("damengine ", env!("CARGO_PKG_VERSION"));
const MOST_LISTED: usize = 28;
/// How often the GUI's stop flag is looked at.
const TICK: Duration = Duration::from_millis(5);
/// Log2 of the table entries in a megabyte.
const ENTRIES_PER_MEGABYTE: u32 = 16;

#[derive(Clone)]
pub(crate) struct Session {
    kind: Kind,
    history: Option<Game>,
    /// The engine's parameters that have been set.
    params: BTreeMap<String, String>,
}

impl Session {
    pub(crate) fn new(kind: Kind) -> Self {
        let defaults = [("tt-size", "22"), ("threads", "1"), ("variety", "true")];
        let params = defaults.map(|(name, value)| (name.into(), value.into())).into();
        Self { kind, history: None, params }
    }

    /// Searches until `limits` or `must_stop`. `None` if there is no move.
    pub(crate) fn choose(
        &self,
        board: &Board,
        color: i32,
        limits: Limits,
        show: &dyn Fn(&str),
        must_stop: &dyn Fn() -> bool,
    ) -> Result<Option<Record>, String> {
        let turn = if color == WHITE { Color::White } else { Color::Black };
        let game = match &self.history {
            Some(game) if game.turn() == turn && self.kind.board(game) == *board => game.clone(),
            _ => self.kind.game(board, color)?,
        };
        // The GUI unloads a DLL without notice, so no thread may outlive the call.
        let mut engine = self.engine()?;
        let search = engine.start(&game, limits).map_err(|error| error.to_string())?;
        loop {
            if must_stop() {
                search.stop();
            }
            match search.next_within(TICK) {
                Some(Event::Info(info)) => show(&self.status(&game, &info)),
                Some(Event::Done(answer)) => {
                    let record = |best| {
                        Record::of(self.kind, &game, best)
                            .ok_or("the capture is too long for the GUI")
                    };
                    return Ok(answer.best.map(record).transpose()?);
                }
                _ => {}
            }
        }
    }

    /// Of several captures between the same squares, the one that takes most.
    pub(crate) fn find_move(
        &self,
        board: &Board,
        color: i32,
        from: i32,
        to: i32,
    ) -> Option<Record> {
        let ends = (self.kind.theirs.place(from)?, self.kind.theirs.place(to)?);
        let records = self.records(&self.kind.game(board, color).ok()?);
        records
            .into_iter()
            .filter(|record| (record.from, record.to) == ends)
            .max_by_key(|record| record.taken)
    }

    /// The reply, or why the command was not carried out.
    pub(crate) fn obey(&mut self, command: &str) -> Result<String, String> {
        let mut words = command.trim().splitn(3, ' ');
        let [verb, name, value] = [(); 3].map(|()| words.next().unwrap_or_default().trim());
        let variant = self.kind.variant;
        match (verb.to_ascii_lowercase().as_str(), name.to_ascii_lowercase().as_str()) {
            ("name", _) => Ok(NAME.into()),
            ("about", _) => {
                Ok(format!("{NAME}, playing {variant}.\nIt is free under the MIT licence."))
            }
            ("get", "protocolversion") => Ok("2".into()),
            ("get", "gametype") => Ok(self.kind.game_type.to_string()),
            ("set", "gametype") => {
                let known = KINDS.into_iter().find(|kind| kind.game_type.to_string() == value);
                (self.kind, self.history) = (known.ok_or("there is no such game type")?, None);
                Ok(String::new())
            }
            ("set", "gamehist") => {
                self.history = None;
                self.history = Some(self.read_game(value)?);
                Ok(String::new())
            }
            ("get", "movelist") if self.kind.lists_moves => self.move_list(value),
            ("get", "cpus") => {
                Ok(std::thread::available_parallelism().map_or(1, usize::from).to_string())
            }
            ("get", "searchthreads") => Ok(self.params["threads"].clone()),
            ("set", "searchthreads") => self.set("threads", value),
            ("get", "hashsize") => {
                let bits: u32 = self.params["tt-size"].parse().unwrap_or_default();
                Ok((1_u64 << bits >> ENTRIES_PER_MEGABYTE).to_string())
            }
            ("set", "hashsize") => {
                let bits = value.parse().ok().and_then(u32::checked_ilog2);
                let bits = bits.ok_or("hashsize must be a whole number of megabytes, from 1")?;
                self.set("tt-size", &(bits + ENTRIES_PER_MEGABYTE).to_string())
            }
            // There is no book, but variety serves the same end.
            ("get", "book") => Ok(u8::from(self.params["variety"] == "true").to_string()),
            ("set", "book") => self.set("variety", &(value != "0").to_string()),
            ("get", "dbpath") => Ok(self.params.get("tables").cloned().unwrap_or_default()),
            ("set", "dbpath") => self.set("tables", value),
            ("set", name) => self.set(name, value),
            ("get", name) if self.params.contains_key(name) => Ok(self.params[name].clone()),
            _ => Err("unknown command".into()),
        }
    }

    fn engine(&self) -> Result<Engine, String> {
        let start = || {
            let mut engine = Engine::new()?;
            self.params.iter().try_for_each(|(name, value)| engine.set_param(name, value))?;
            Ok(engine)
        };
        start().map_err(|error: damengine::Error| error.to_string())
    }

    fn set(&mut self, name: &str, value: &str) -> Result<String, String> {
        self.engine()?.set_param(name, value).map_err(|error| error.to_string())?;
        self.params.insert(name.into(), value.into());
        Ok(format!("{name} is {value}"))
    }

    /// Reads a FEN in the GUI's numbers, and any moves after it.
    fn read_game(&self, text: &str) -> Result<Game, String> {
        let text = Kind::renumber(text, self.kind.theirs, self.kind.ours);
        let mut words = text.split_whitespace();
        let mut read = || {
            let mut game = Game::from_fen(self.kind.variant, words.next().unwrap_or_default())?;
            words.try_for_each(|text| game.play(game.parse_move(text)?))?;
            Ok(game)
        };
        read().map_err(|error: damengine::Error| error.to_string())
    }

    fn records(&self, game: &Game) -> Vec<Record> {
        let moves = game.legal_moves().into_iter();
        moves.filter_map(|legal| Record::of(self.kind, game, legal)).collect()
    }

    fn move_list(&self, fen: &str) -> Result<String, String> {
        // The GUI's probe for this command is no legal position: it has a man on its last row.
        let mut records =
            if fen == "B:W1:B" { Vec::new() } else { self.records(&self.read_game(fen)?) };
        records.truncate(MOST_LISTED);
        let entries: String = records.iter().map(|record| record.listed(self.kind)).collect();
        Ok(format!(
            "movelist {}{}{entries}",
            records.len(),
            if records.is_empty() { "" } else { "," }
        ))
    }

    fn status(&self, game: &Game, info: &Info) -> String {
        let (mut game, mut line) = (game.clone(), String::new());
        for &next in &info.pv {
            line += &format!(" {}", game.path_text(next));
            let _ = game.play(next);
        }
        let line = Kind::renumber(&line, self.kind.ours, self.kind.theirs);
        let (Info { depth, score, .. }, nodes) = (info, info.statistics.nodes);
        format!(
            "score {score}, depth {depth}, {nodes} nodes, {:.2} s, pv{line}",
            info.time.as_secs_f64()
        )
    }
}

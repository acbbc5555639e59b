//! What lasts between the GUI's calls: the game, its history and the options.

use damengine::{Game, Parameter, Variant};

use crate::board::{GAME_TYPES, GameType, GuiBoard};
use crate::record::MoveRecord;
use crate::settings::Settings;
use crate::think::Task;

const NAME: &str = concat!("damengine ", env!("CARGO_PKG_VERSION"));
const MAX_LISTED: usize = 28;
/// The reply that the GUI expects to a command that an engine does not have.
const UNKNOWN: &str = "?";
/// Log2 of the table entries in a megabyte.
const ENTRIES_PER_MEGABYTE: u32 = 16;

pub(crate) struct GuiSession {
    kind: GameType,
    history: Option<Game>,
    settings: Settings,
}

impl GuiSession {
    pub(crate) fn new(kind: GameType, settings: Settings) -> Self {
        Self { kind, history: None, settings }
    }

    /// The search of this board, with its history if the GUI has given that.
    pub(crate) fn task(&self, board: &GuiBoard, color: i32) -> Result<Task, String> {
        let bare = self.kind.game(board, color)?;
        let game =
            self.history.clone().filter(|game| game.position() == bare.position()).unwrap_or(bare);
        let of_book =
            self.settings.options.book_problem(game.variant()).map(|error| error.to_string());
        let of_book = of_book.or_else(|| self.settings.book_notice(game.variant()));
        let problems = self.settings.problem.iter().chain(&of_book);
        self.warm_up();
        let notice = problems.map(|problem| format!("{problem}; ")).collect();
        Ok(Task { kind: self.kind, game, options: self.settings.options.clone(), notice })
    }

    /// Solves the built-in tables now. The GUI sets or asks for the game type before any clock
    /// runs. Leaving the work to a background thread is not safe, because the DLL can be unloaded
    /// at any time.
    fn warm_up(&self) {
        self.settings.options.tablebase.warm_up(self.kind.variant);
    }

    /// The legal move between two squares. If there are several, it is the one that captures the
    /// most pieces.
    pub(crate) fn find_move(
        &self,
        board: &GuiBoard,
        color: i32,
        from: i32,
        to: i32,
    ) -> Option<MoveRecord> {
        let ends = (self.kind.theirs.coordinates(from)?, self.kind.theirs.coordinates(to)?);
        let records = self.records(&self.kind.game(board, color).ok()?);
        records
            .into_iter()
            .filter(|record| (record.from, record.to) == ends)
            .max_by_key(|record| record.taken)
    }

    /// The reply, or why the command was not carried out.
    pub(crate) fn execute(&mut self, command: &str) -> Result<String, String> {
        let mut words = command.trim().splitn(3, ' ');
        let [verb, name, value] = [(); 3].map(|()| words.next().unwrap_or_default().trim());
        let (variant, options) = (self.kind.variant, &self.settings.options);
        match (verb.to_ascii_lowercase().as_str(), name.to_ascii_lowercase().as_str()) {
            ("name", _) => Ok(NAME.into()),
            ("about", _) => {
                Ok(format!("{NAME}, playing {variant}.\nIt is free under the MIT licence."))
            }
            ("get", "protocolversion") => Ok("2".into()),
            ("get", "gametype") => {
                self.warm_up();
                Ok(self.kind.game_type.to_string())
            }
            ("set", "gametype") => {
                let known = GAME_TYPES.into_iter().find(|kind| kind.game_type.to_string() == value);
                (self.kind, self.history) = (known.ok_or("there is no such game type")?, None);
                self.warm_up();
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
            ("get", "searchthreads") => self.get("threads"),
            ("set", "searchthreads") => self.set("threads", value),
            ("get", "hashsize") => {
                Ok((1_u64 << options.tt_size >> ENTRIES_PER_MEGABYTE).to_string())
            }
            ("set", "hashsize") => {
                let bits = value.parse().ok().and_then(u32::checked_ilog2);
                let bits = bits.ok_or("hashsize must be a whole number of megabytes, from 1")?;
                self.set("tt-size", &(bits + ENTRIES_PER_MEGABYTE).to_string())
            }
            ("get", "book") => Ok(u8::from(options.book).to_string()),
            // In the games without a book, `variety` varies the opening instead.
            ("set", "book") => {
                let is_on = !["0", "false"].contains(&value);
                self.set("variety", &is_on.to_string())?;
                self.set("book", &is_on.to_string())
            }
            ("get", "bookfile") => self.get("book-file"),
            ("set", "bookfile") => self.set("book-file", value),
            ("get", "dbpath") => self.get("tables"),
            ("set", "dbpath") => self.set("tables", value),
            ("set", name) => self.set(name, value),
            ("get", name) => self.get(name),
            _ => Err(UNKNOWN.into()),
        }
    }

    fn get(&self, name: &str) -> Result<String, String> {
        let known = Parameter::ALL.iter().find(|parameter| parameter.name == name);
        // House rules are not offered, because the GUI applies the rules itself.
        let known = known.filter(|_| !Variant::HOUSE_RULES.contains(&name));
        Ok(known.ok_or(UNKNOWN)?.value(&self.settings.options))
    }

    fn set(&mut self, name: &str, value: &str) -> Result<String, String> {
        if !Parameter::IGNORED.contains(&name) {
            self.get(name)?;
        }
        self.settings.set(name, value)
    }

    /// Reads a FEN in the GUI's numbers, and any moves after it.
    fn read_game(&self, text: &str) -> Result<Game, String> {
        let text = GameType::renumber(text, self.kind.theirs, self.kind.ours);
        let mut words = text.split_whitespace();
        let mut read = || {
            let mut game = Game::from_fen(self.kind.variant, words.next().unwrap_or_default())?;
            words.try_for_each(|text| game.play(game.parse_move(text)?))?;
            Ok(game)
        };
        read().map_err(|error: damengine::Error| error.to_string())
    }

    fn records(&self, game: &Game) -> Vec<MoveRecord> {
        let moves = game.legal_moves().into_iter();
        moves.filter_map(|legal| MoveRecord::of(self.kind, game, legal)).collect()
    }

    fn move_list(&self, fen: &str) -> Result<String, String> {
        // The GUI's probe for this command is no legal position: it has a man on its last row.
        let mut records =
            if fen == "B:W1:B" { Vec::new() } else { self.records(&self.read_game(fen)?) };
        records.truncate(MAX_LISTED);
        let entries: String = records.iter().map(|record| record.listed(self.kind)).collect();
        Ok(format!(
            "movelist {}{}{entries}",
            records.len(),
            if records.is_empty() { "" } else { "," }
        ))
    }
}

//! A Hub session that is given one line at a time.

use std::hash::RandomState;
use std::task::Poll;
use std::time::Duration;

use anyhow::Result;
use damengine::hub::{Client, Session};
use damengine::tablebase::Tablebase;
use damengine::{Game, Limits, Options, Searcher, Variant};
use wasm_bindgen::prelude::*;

use crate::host;

#[wasm_bindgen]
pub struct HubSession {
    session: Session,
    /// The variant whose net has been loaded, and whether its book was wanted too.
    loaded: Option<(Variant, bool)>,
}

#[wasm_bindgen]
impl HubSession {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Self, JsError> {
        // The engine takes its random seeds from `RandomState`, which gives the same series on every
        // run in WebAssembly. Skip a part of it that depends on the time, so that games differ.
        (0..host::now().as_micros() % 65_521).for_each(|_| drop(RandomState::new()));
        let mut options = Options::default();
        options.tablebase = Tablebase::built_in();
        Ok(Self { session: Session::new(options)?, loaded: None })
    }

    /// Carries out a line and sends the answers. It returns when any search has ended.
    pub fn execute(&mut self, line: &str) {
        let command = line.split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
        if matches!(command.as_str(), "init" | "go" | "eval")
            && let Err(error) = self.load_net_and_book()
        {
            host::send_line(&format!("error message=\"{error:#}\""));
            // Give no move, because one found without the net would be weak.
            if command == "go" {
                return host::send_line("done");
            }
        }
        self.session.serve(&mut OneLine(Some(line.into()))).expect("sending a line cannot fail");
    }

    /// Searches `nodes` on the side, which leaves no trace in the session. A browser optimises only
    /// code that has run for a while, and until then a search has half its speed.
    pub fn exercise(&mut self, nodes: u32) -> Result<(), JsError> {
        if self.load_net_and_book().is_ok() {
            let mut options = Options::default();
            (options.net, options.tt_size) = (self.session.options().net.clone(), 16);
            let game = Game::new(self.session.options().variant);
            Searcher::new(options)?.search(&game, Limits::new().nodes(nodes.into()))?;
        }
        Ok(())
    }

    fn load_net_and_book(&mut self) -> Result<()> {
        let (variant, wants_book) = (self.session.options().variant, self.session.options().book);
        if self.loaded != Some((variant, wants_book)) {
            let book = if wants_book { host::book(variant)? } else { None };
            self.session.supply(host::net(variant)?, book);
            self.loaded = Some((variant, wants_book));
        }
        Ok(())
    }
}

/// A client whose input is one line, and then whatever interrupts the search.
struct OneLine(Option<String>);

impl Client for OneLine {
    fn receive(&mut self, wait: Duration) -> Poll<Option<Vec<u8>>> {
        match self.0.take().or_else(host::poll_interruption) {
            None if wait.is_zero() => Poll::Pending,
            // A session only waits when it has nothing left to do, so the input can end there.
            line => Poll::Ready(line.map(Vec::from)),
        }
    }

    fn send(&mut self, line: &str) -> std::io::Result<()> {
        host::send_line(line);
        Ok(())
    }

    fn now(&mut self) -> Duration {
        host::now()
    }
}

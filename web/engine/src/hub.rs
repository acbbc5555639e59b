//! A Hub session that gets one line at a time.

use std::cell::RefCell;
use std::hash::RandomState;
use std::task::Poll;
use std::time::Duration;

use anyhow::Result;
use damengine::book::Book;
use damengine::hub::{Client, Session};
use damengine::tablebase::Tablebase;
use damengine::{Options, Variant};

use crate::host;

struct Served {
    session: Session,
    /// The game whose net it has, and whether a book was wanted then.
    supplied: Option<(Variant, bool)>,
}

struct OneLine(Option<Vec<u8>>);

impl Client for OneLine {
    /// Only a session with nothing left to do is willing to wait.
    fn receive(&mut self, wait: Duration) -> Poll<Option<Vec<u8>>> {
        match self.0.take().or_else(|| host::urgent_line().map(Vec::from)) {
            None if wait.is_zero() => Poll::Pending,
            line => Poll::Ready(line),
        }
    }

    fn send(&mut self, line: &str) -> std::io::Result<()> {
        host::send(line);
        Ok(())
    }

    fn now(&mut self) -> Duration {
        host::now()
    }
}

thread_local! {
    static SERVED: RefCell<Served> = RefCell::new(Served::new());
}

pub(crate) fn obey(line: Vec<u8>) {
    SERVED.with_borrow_mut(|served| {
        let command =
            line.trim_ascii_start().split(u8::is_ascii_whitespace).next().unwrap_or_default();
        let is = |name: &str| command.eq_ignore_ascii_case(name.as_bytes());
        if ["init", "go", "eval"].into_iter().any(is)
            && let Err(error) = served.supply()
        {
            host::send(&format!("error message=\"{error:#}\""));
            // A move without the net would be a weak one.
            if is("go") {
                return host::send("done");
            }
        }
        served.session.serve(&mut OneLine(Some(line))).expect("the host takes every line");
    });
}

impl Served {
    fn new() -> Self {
        // Here these are a fixed series, so each visit has to start at another place in it.
        (0..host::now().as_micros() % 65_521).for_each(|_| drop(RandomState::new()));
        let mut options = Options::default();
        options.tablebase = Tablebase::built_in();
        Self { session: Session::new(options).expect("there is memory"), supplied: None }
    }

    fn supply(&mut self) -> Result<()> {
        let (variant, has_book) = (self.session.options().variant, self.session.options().book);
        if self.supplied != Some((variant, has_book)) {
            let book =
                has_book.then(|| host::fetch(&format!("{}.book", variant.label()))).flatten();
            let book = book.map(|bytes| anyhow::Ok(Book::from_bytes(&bytes?)?)).transpose()?;
            self.session.supply(host::net(variant)?, book);
            self.supplied = Some((variant, has_book));
        }
        Ok(())
    }
}

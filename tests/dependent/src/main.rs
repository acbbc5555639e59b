//! A crate that depends on damengine builds it with its own profile, perhaps without optimisation.
//! Each ply then takes far more stack. The deepest lines still have to fit, on the
//! engine's threads and on a thread of Rust's usual size.

use damengine::{Engine, Error, Game, Limits, Mode, Options, Searcher, Variant};

fn main() -> Result<(), Error> {
    let limits = Limits::new().nodes(300_000).mode(Mode::Analyze);
    for (variant, fen) in [
        (Variant::ENGLISH, "W:WK1:BK32"),
        (Variant::CONTINENTAL, "W:W50:B1"),
        (Variant::FRISIAN, "W:W31-50:B1-20"),
    ] {
        let (game, mut engine) = (Game::from_fen(variant, fen)?, Engine::new()?);
        engine.set_param("threads", "2")?;
        let on_its_threads = engine.start(&game, limits)?.wait();
        let search = move || Searcher::new(Options::default())?.search(&game, limits);
        let on_ours = std::thread::spawn(search).join().expect("the search does not panic")?;
        assert!(on_its_threads.best.is_some() && on_ours.best.is_some());
        println!("{variant}: depths {} and {}", on_its_threads.info.depth, on_ours.info.depth);
    }
    Ok(())
}

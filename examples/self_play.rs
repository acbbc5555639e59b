//! The engine plays one game against itself: `cargo run --release --example self_play english`.

use std::time::Duration;

use damengine::pdn::Record;
use damengine::{Adjudicator, Error, Game, Limits, Options, Searcher, Variant};

fn main() -> Result<(), Error> {
    let variant = std::env::args().nth(1).map_or(Ok(Variant::NORMAL), |name| name.parse())?;
    let (mut searcher, mut game) = (Searcher::new(Options::default())?, Game::new(variant));
    let limits = Limits::new().move_time(Duration::from_millis(20));

    let outcome = Adjudicator::default().play(&mut game, |game| {
        let line = searcher.search(game, limits)?.info;
        eprintln!(
            "{} plays {} and expects {}",
            game.turn(),
            game.move_text(line.pv[0]),
            line.score
        );
        Ok::<_, Error>((line.pv[0], Some(line.score.men())))
    })?;

    let mut record = Record::new("Self-play", ["damengine"; 2], &game);
    record.set_winner(outcome.winner);
    print!("{}", record.to_pdn(None).unwrap_or_default());
    Ok(())
}

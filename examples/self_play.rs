//! The engine plays one game against itself: `cargo run --release --example self_play english`.

use std::time::Duration;

use damengine::{Engine, Error, Game, Limits, Variant};

fn main() -> Result<(), Error> {
    let variant = std::env::args().nth(1).map_or(Ok(Variant::NORMAL), |name| name.parse())?;
    let (mut engine, mut game) = (Engine::new()?, Game::new(variant));
    let limits = Limits::new().move_time(Duration::from_millis(20));

    let outcome = loop {
        if let Some(outcome) = game.outcome() {
            break outcome;
        }
        let answer = engine.start(&game, limits)?.wait();
        let best = answer.best.expect("a game that goes on has a move");
        println!(
            "{} plays {} and expects {}",
            game.turn(),
            game.move_text(best),
            answer.info.score
        );
        game.play(best)?;
    };
    match outcome.winner {
        Some(winner) => println!("{winner} wins"),
        None => println!("drawn by {}", outcome.reason),
    }
    Ok(())
}

//! The Rust API.

use damengine::{
    Adjudicator, Color, Engine, Error, ErrorKind, Event, Game, Limits, Mode, Notation, Options,
    Rating, Searcher, Variant,
};

#[test]
fn each_built_in_net_outplays_a_count_of_material() {
    let hills = ["hill=28", "hill=23,28"].map(|label| Variant::from_label(label).unwrap());
    assert_eq!(std::fs::read_dir("nets").unwrap().count(), Variant::ALL.len() + hills.len());
    for &variant in Variant::ALL.iter().chain(&hills) {
        let mut lead = 0;
        for (seed, side) in (1..=12).zip([Color::White, Color::Black].into_iter().cycle()) {
            let mut searchers = [None, Some(Rating::Basic)].map(|rating| {
                let mut options = Options::default();
                (options.rating, options.seed, options.tt_size) = (rating, seed, 14);
                Searcher::new(options).unwrap()
            });
            let choose = |game: &Game| {
                let answer = searchers[usize::from(game.turn() != side)]
                    .search(game, Limits::new().nodes(1000))?;
                Ok::<_, Error>((answer.best.unwrap(), None))
            };
            let outcome = Adjudicator::default().play(&mut Game::new(variant), choose).unwrap();
            lead += outcome.winner.map_or(0, |winner| if winner == side { 1 } else { -1 });
        }
        // Two thirds of the points of twelve games, which an untrained net would not get.
        assert!(lead >= 4, "{variant}: {lead}");
    }
}

#[test]
fn a_search_sends_its_iterations_and_then_one_answer() {
    let mut engine = Engine::new().unwrap();
    let events: Vec<_> =
        engine.start(&Game::new(Variant::ENGLISH), Limits::new().depth(5)).unwrap().collect();
    let [.., Event::Info(last), Event::Done(answer)] = &events[..] else { panic!("{events:?}") };
    assert_eq!((events.len(), last.depth, answer.best), (6, 5, Some(last.pv[0])));
}

#[test]
fn an_endless_search_ends_when_stopped_replaced_or_orphaned() {
    let (mut engine, game) = (Engine::new().unwrap(), Game::new(Variant::NORMAL));
    let mut start = || engine.start(&game, Limits::new().mode(Mode::Analyze)).unwrap();
    let stopped = start();
    stopped.stop();
    assert!(stopped.wait().best.is_some());
    let (replaced, orphaned) = (start(), start());
    assert!(replaced.wait().best.is_some());
    drop(engine);
    assert!(orphaned.wait().best.is_some());
}

#[test]
fn a_new_game_repeats_a_threaded_search_exactly() {
    let (mut engine, game) = (Engine::new().unwrap(), Game::new(Variant::NORMAL));
    let nodes = |engine: &mut Engine| {
        engine.start(&game, Limits::new().depth(10)).unwrap().wait().info.statistics.nodes
    };
    engine.warm_up().unwrap();
    let (fresh, remembering) = (nodes(&mut engine), nodes(&mut engine));
    engine.new_game();
    assert!(remembering != fresh && nodes(&mut engine) == fresh);
}

#[test]
fn a_move_from_another_position_cannot_be_searched() {
    let foreign = Game::new(Variant::ENGLISH).legal_moves();
    let mut engine = Engine::new().unwrap();
    let refused = engine.start_among(&Game::new(Variant::NORMAL), &foreign, Limits::new());
    assert_eq!(refused.err().map(|error| error.kind()), Some(ErrorKind::IllegalMove));
}

#[test]
fn a_square_has_the_same_coordinates_on_every_board() {
    for variant in [
        Variant::NORMAL,
        Variant::RUSSIAN,
        Variant::TURKISH,
        Variant::CANADIAN,
        Variant::SPANTSIRETTI,
    ] {
        // In these games White is drawn at the bottom, and the board is not mirrored.
        for (row, column, square) in Notation::printed(variant).drawn_squares() {
            assert_eq!(variant.coordinates(square), (row, column));
            assert_eq!(variant.square_at(row, column), Some(square));
        }
    }
}

#[test]
fn a_net_for_another_game_is_an_error() {
    let mut engine = Engine::new().unwrap();
    engine.set_param("net", "nets/english.net").unwrap();
    assert!(engine.evaluate(&Game::new(Variant::ENGLISH)).is_ok());
    assert!(engine.start(&Game::new(Variant::NORMAL), Limits::new()).is_err());
}

#[test]
fn each_built_in_net_values_a_man_at_about_one() {
    for &variant in Variant::ALL
        .iter()
        .filter(|&&variant| ![Variant::LOSING, Variant::PODDAVKI].contains(&variant))
    {
        // The start without Black's last man.
        let start = Game::new(variant).fen();
        let (fen, _) = start.rsplit_once(',').unwrap();
        let game = Game::from_fen(variant, &format!("W{}", &fen[1..])).unwrap();
        let men = Options::default().evaluate(&game).unwrap().men();
        assert!((0.4..2.0).contains(&men), "{variant}: {men}");
    }
}

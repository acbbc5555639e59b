//! Every item of release 0.1.0, used as a program of that time could. Nothing here may be changed.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::Duration;

use damengine::{
    Answer, Color, Engine, Error, Event, Game, Info, Limits, Mode, Move, Outcome, Reason, Score,
    Search, Statistics, Variant,
};

#[test]
fn types_keep_their_traits() {
    fn plain<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
    fn value<T: Copy + Eq>() {}
    fn key<T: Copy + Eq + Hash>() {}
    fn shown<T: Display>() {}
    fn shared<T: Send + Sync + Unpin + 'static>() {}
    let _ = [
        plain::<Answer>,
        plain::<Color>,
        plain::<Error>,
        plain::<Event>,
        plain::<Game>,
        plain::<Info>,
        plain::<Limits>,
        plain::<Mode>,
        plain::<Move>,
        plain::<Outcome>,
        plain::<Reason>,
        plain::<Score>,
        plain::<Statistics>,
        plain::<Variant>,
    ];
    let _ = [
        value::<Limits>,
        value::<Mode>,
        value::<Outcome>,
        value::<Reason>,
        value::<Score>,
        value::<Statistics>,
    ];
    let _ = [key::<Color>, key::<Move>, key::<Variant>, shared::<Engine>, shared::<Search>];
    let _ = [shown::<Color>, shown::<Reason>, shown::<Score>, shown::<Variant>];
    assert_eq!((Limits::default(), Mode::default()), (Limits::new(), Mode::Think));
    assert_eq!([Statistics::default(); 2].into_iter().sum::<Statistics>().nodes, 0);
    assert_eq!(
        [Reason::NoMove, Reason::Repetition, Reason::MoveCount, Reason::Promotion]
            .map(|reason| (reason as u8, reason.to_string())),
        [(0, "no-move"), (1, "repetition"), (2, "move-count"), (3, "promotion")]
            .map(|(number, name)| (number, name.into()))
    );
}

#[test]
fn errors_can_be_compared_shown_and_boxed() {
    let error: Error = "chess".parse::<Variant>().unwrap_err();
    assert_eq!("chess".parse::<Variant>(), Err(error.clone()));
    let boxed: Box<dyn std::error::Error + Send + Sync> = error.into();
    assert!(boxed.to_string().starts_with("unknown variant 'chess'") && boxed.source().is_none());
    assert!(boxed.is::<Error>());
}

#[test]
fn a_game_is_played_by_text() -> Result<(), Error> {
    use Variant as V;
    let named = [
        V::NORMAL,
        V::ENGLISH,
        V::CONTINENTAL,
        V::KILLER,
        V::BREAKTHROUGH,
        V::LOSING,
        V::FRISIAN,
        V::FRYSK,
        V::RUSSIAN,
        V::BRAZILIAN,
        V::POOL,
        V::ITALIAN,
        V::SPANISH,
        V::CZECH,
    ];
    assert!(V::ALL.starts_with(&named));
    let hill = V::CONTINENTAL.with_house_rule("hill", "28")?;
    assert_eq!(Game::new(hill).variant(), hill);

    let mut game = Game::from_fen(V::NORMAL, "W:W28:B23")?;
    let moves: Vec<Move> = game.legal_moves();
    assert!(moves == [game.parse_move("28x19")?] && moves[0].is_capture());
    assert_eq!([game.move_text(moves[0]), game.path_text(moves[0])], ["28x19x23", "28x19"]);
    game.play(moves[0])?;
    let Outcome { winner, reason, .. } = game.outcome().unwrap();
    assert_eq!(
        (winner, reason, game.fen().as_str()),
        (Some(!game.turn()), Reason::NoMove, "B:W19:B")
    );
    assert!(match game.turn() {
        Color::White => false,
        Color::Black => true,
    });
    Ok(())
}

#[test]
fn an_engine_searches_on_its_thread() -> Result<(), Error> {
    let (mut engine, game, minute) =
        (Engine::new()?, Game::new(Variant::ENGLISH), Duration::from_secs(60));
    engine.set_param("tt-size", "12")?;
    engine.new_game();
    let score: Score = engine.evaluate(&game)?;
    assert!(
        score - 1 < -(-score)
            && score < score + 1
            && score.men().abs() < 1.0
            && score.plies_to_end().is_none()
    );

    let limits =
        Limits::new().depth(6).nodes(1 << 20).move_time(minute).clock(minute, minute, Some(1));
    let search: Search = engine.start(&game, limits.mode(Mode::Ponder))?;
    assert!(matches!(
        search.next_within(minute),
        Some(Event::Info(Info { depth: 1, rank: None, .. }))
    ));
    search.ponder_hit();
    let Answer { best, ponder, info, .. } = search.wait();
    assert_eq!([best, ponder], [Some(info.pv[0]), Some(info.pv[1])]);
    assert!(info.time < minute && info.branching_factor() > 1.0 && info.score.men().abs() < 1.0);
    let Statistics {
        nodes,
        cutoffs,
        first_move_cutoffs,
        skipped,
        tt_hits,
        tt_cutoffs,
        reductions,
        forward_pruned,
        table_hits,
        ..
    } = info.statistics;
    assert!(
        nodes > cutoffs
            && cutoffs >= first_move_cutoffs
            && tt_hits >= tt_cutoffs
            && table_hits == 0
    );
    assert!(skipped + reductions + forward_pruned > 0 && info.statistics.mean_depth() > 1.0);

    let endless = engine.start(&game, Limits::new().mode(Mode::Analyze))?;
    endless.stop();
    assert!(matches!(endless.last(), Some(Event::Done(_))));
    Ok(())
}

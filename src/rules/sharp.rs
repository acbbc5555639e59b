//! Tells from bitboards which quiet moves may offer a piece or crown a man. Near the leaves, a side
//! that is far behind has no use for any other move.

use super::jump::men_may_capture;
use super::{Position, Ruleset, capture};
use crate::board::{Bitboard, Direction, Word};

/// A filter for quiet moves. It passes every move that offers a piece or crowns a man, and a few
/// that do neither.
#[derive(Clone, Copy)]
pub(crate) struct SharpSteps<W: Word> {
    /// A step onto one of these passes, wherever it comes from.
    onto: Bitboard<W>,
    /// The pieces that stand on the landing square of an enemy's jump.
    guards: Bitboard<W>,
    enemy: Bitboard<W>,
    empty: Bitboard<W>,
}

impl<W: Word> SharpSteps<W> {
    /// A filter that passes every move.
    #[inline(always)]
    pub(crate) fn all<R: Ruleset<Word = W>>(position: &Position<W>) -> Self {
        let empty = position.empty::<R>();
        Self { onto: empty, guards: Bitboard::EMPTY, enemy: Bitboard::EMPTY, empty }
    }

    #[inline(always)]
    pub(crate) fn of<R: Ruleset<Word = W>>(rules: R, position: &Position<W>) -> Self {
        let (&Position { own, enemy, kings, turn, .. }, passed) = (position, position.passed());
        // Almost any move may leave a capture if one is threatened already or a flying king looks
        // on. With a hill, the next move may be the mover's own.
        if rules.hill().any()
            || capture::flying_kings(rules, &passed).any()
            || capture::exists(rules, &passed)
        {
            return Self::all::<R>(position);
        }
        let empty = position.empty::<R>();
        let (mut onto, mut guards) = (rules.promotion_zone(turn), Bitboard::EMPTY);
        for &direction in R::RULES.capture_directions {
            let jumpers = enemy & kings | enemy.only_if(men_may_capture(rules, &passed, direction));
            let attacked = jumpers.step(direction);
            onto |= attacked & empty.step(direction.reversed());
            guards |= (attacked & own).step(direction);
        }
        Self { onto, guards, enemy, empty }
    }

    /// The empty squares on which a step in `direction` passes. A step towards an enemy is among
    /// them, because it frees the square on which that enemy would land.
    #[inline(always)]
    pub(crate) fn targets(self, direction: Direction) -> Bitboard<W> {
        let facing_an_enemy = self.enemy.advance(direction.reversed());
        (self.onto | facing_an_enemy | self.guards.advance(direction)) & self.empty
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rules::{Game, Move, Variant, quiet, with_rules};
    use crate::testing::{game_after, played_game, scattered_game, seeded};

    fn sharp_moves(game: &Game) -> Vec<Move> {
        with_rules!(game.variant(), |rules| {
            let (position, mut moves) = (game.position().cast(), Vec::new());
            let steps = SharpSteps::of(rules, &position);
            let targets = |direction| steps.targets(direction);
            quiet::generate_onto(rules, &position, targets, |step| moves.push(step.cast()));
            moves
        })
    }

    #[test]
    fn a_calm_move_is_left_out() {
        assert_eq!(sharp_moves(&Game::new(Variant::NORMAL)), []);
        let game = game_after(Variant::NORMAL, "B:W32,50:B18,1", "18-23");
        assert_eq!(sharp_moves(&game), [game.parse_move("32-28").unwrap()]);
    }

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn every_move_that_offers_or_crowns_passes(
            game in prop_oneof![played_game(), scattered_game(8)],
        ) {
            let (variant, position, sharp) = (game.variant(), game.position(), sharp_moves(&game));
            let steps = position.legal_moves(variant).into_iter().filter(|step| !step.is_capture());
            for step in steps {
                let after = position.play_unchecked(variant, step);
                let offers = after.legal_moves(variant).iter().any(|reply| reply.is_capture());
                let crowns = after.kings.len() > position.kings.len();
                prop_assert!(sharp.contains(&step) || !offers && !crowns, "{step:?}");
            }
        }
    }
}

//! A board as an SVG image.

use super::Notation;
use crate::board::{Color, Piece, SquareSet};
use crate::rules::Position;

/// The width and height of a square, in pixels.
const CELL: u32 = 40;
const LIGHT: &str = "#f0dcb8";
const DARK: &str = "#a87c54";
const HIGHLIGHTED: &str = "#8f9a45";

impl Notation {
    /// Draws a position as a standalone SVG image, with the name of each square in its corner.
    /// `near` is the side at the bottom, and `highlighted` squares get another colour.
    ///
    /// ```
    /// use damengine::{Color, Game, Notation, SquareSet, Variant};
    ///
    /// let mut game = Game::new(Variant::RUSSIAN);
    /// let step = game.parse_move("c3-d4")?;
    /// game.play(step)?;
    /// let last_move = SquareSet::from_iter([step.from(), step.to()]);
    /// let image = Notation::printed(game.variant()).svg(game.position(), Color::White, last_move);
    /// assert!(image.starts_with("<svg") && image.contains(">d4</text>"));
    /// assert_eq!(image.matches("<circle").count(), 24);
    /// # Ok::<(), damengine::Error>(())
    /// ```
    pub fn svg(self, position: &Position, near: Color, highlighted: SquareSet) -> String {
        let size = self.variant.size();
        let is_turned = near != self.variant.opener();
        let pixels = |index| CELL * if is_turned { size - 1 - index } else { index };
        let cells: String = self
            .drawn_squares()
            .map(|(row, column, square)| {
                let (x, y, name) = (pixels(column), pixels(row), self.name(square));
                let ground = if highlighted.contains(square) { HIGHLIGHTED } else { DARK };
                let piece = position.piece(square).map(circles).unwrap_or_default();
                format!(
                    r##"<g transform="translate({x} {y})"><rect width="{CELL}" height="{CELL}" fill="{ground}"/><text x="1" y="8" font-size="8" font-family="sans-serif" fill="#fff">{name}</text>{piece}</g>"##
                )
            })
            .collect();
        let side = CELL * size;
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}" viewBox="0 0 {side} {side}"><rect width="{side}" height="{side}" fill="{LIGHT}"/>{cells}</svg>"#
        )
    }
}

/// A disc for the piece, with a golden ring on it for a king.
fn circles(piece: Piece) -> String {
    const RING: &str =
        r##"<circle cx="20" cy="21" r="7" fill="none" stroke="#d9a400" stroke-width="4"/>"##;
    let fill = if piece.color() == Color::White { "#fafafa" } else { "#222" };
    let ring = if matches!(piece, Piece::King(_)) { RING } else { "" };
    format!(r##"<circle cx="20" cy="21" r="14" fill="{fill}" stroke="#444"/>{ring}"##)
}

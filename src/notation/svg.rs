//! A board as an SVG image.

use super::Notation;
use crate::board::{Color, Piece, SquareSet};
use crate::rules::Position;

/// The width and height of a square, in pixels.
const CELL: u32 = 40;
const LIGHT: &str = "#f0dcb8";
const DARK: &str = "#a87c54";
const MEDIUM: &str = "#bf9870";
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
        let (rows, columns) = (self.variant.rows(), self.variant.size());
        let is_turned = near != self.variant.opener();
        let pixels = |index, count| CELL * if is_turned { count - 1 - index } else { index };
        let cells: String = self
            .drawn_squares()
            .map(|(row, column, square)| {
                let (x, y, name) = (pixels(column, columns), pixels(row, rows), self.name(square));
                let usual = if self.is_shaded(row, column) { DARK } else { MEDIUM };
                let ground = if highlighted.contains(square) { HIGHLIGHTED } else { usual };
                let piece = position.piece(square).map(circles).unwrap_or_default();
                format!(
                    r##"<g transform="translate({x} {y})"><rect width="{CELL}" height="{CELL}" fill="{ground}"/><text x="1" y="8" font-size="8" font-family="sans-serif" fill="#fff">{name}</text>{piece}</g>"##
                )
            })
            .collect();
        let (width, height) = (CELL * columns, CELL * rows);
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"><rect width="{width}" height="{height}" fill="{LIGHT}"/>{cells}</svg>"#
        )
    }

    /// Whether a playable square is dark. Where all are played on, every other one is, to guide the eye.
    fn is_shaded(self, row: u32, column: u32) -> bool {
        self.board().is_diagonal() || (row + column) % 2 == 1
    }

    /// Draws a position in black and white, with the opener at the bottom. The squares are named in
    /// the margin, as in books, where the names can be read at a small size.
    pub(crate) fn svg_to_print(self, position: &Position) -> String {
        const MARGIN: u32 = 28;
        let (mut ground, mut pieces, mut names) = (String::new(), String::new(), String::new());
        let (last_row, last_column) = (self.variant.rows() - 1, self.variant.size() - 1);
        let lines = if self.board().is_diagonal() { 2 } else { 1 };
        let (width, height) = (CELL * (last_column + 1), CELL * (last_row + 1));
        for (row, column, square) in self.drawn_squares() {
            let (left, top) = (MARGIN + CELL * column, MARGIN + CELL * row);
            let (x, y) = (left + CELL / 2, top + CELL / 2);
            if self.is_shaded(row, column) {
                ground += &format!("M{left} {top}h{CELL}v{CELL}h-{CELL}z");
            }
            pieces += &position.piece(square).map(|it| printed_piece(it, x, y)).unwrap_or_default();
            let name = self.name(square);
            let mut label = |x, y, text: &str| {
                names += &format!(r#"<text x="{x}" y="{y}" dy="7">{text}</text>"#)
            };
            let (near, far) = (MARGIN / 2, MARGIN + MARGIN / 2);
            match name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(0)) {
                ("", _) if row == 0 => label(x, near, &name),
                ("", _) if row == last_row => label(x, height + far, &name),
                ("", _) if column == 0 => label(near - 1, y, &name),
                ("", _) if column == last_column => label(width + far + 1, y, &name),
                ("", _) => {}
                (file, rank) => {
                    // On a diagonal board it takes two rows to meet every file, and two columns to
                    // meet every rank.
                    if row + lines > last_row {
                        label(x, height + far, file);
                    }
                    if column < lines {
                        label(near, y, rank);
                    }
                }
            }
        }
        let (whole_width, whole_height) = (width + 2 * MARGIN, height + 2 * MARGIN);
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {whole_width} {whole_height}" role="img" aria-label="{}"><path d="{ground}" fill="#c4c4c4"/><g stroke="#000" stroke-width="2"><rect x="{MARGIN}" y="{MARGIN}" width="{width}" height="{height}" fill="none"/>{pieces}</g><g font-family="sans-serif" font-size="19" text-anchor="middle">{names}</g></svg>"##,
            self.write_fen(position)
        )
    }
}

/// A white or a black disc. A king has a crown of the other colour.
fn printed_piece(piece: Piece, x: u32, y: u32) -> String {
    let (own, other) =
        if piece.color() == Color::White { ("#fff", "#000") } else { ("#000", "#fff") };
    let disc = format!(r#"<circle cx="{x}" cy="{y}" r="16" fill="{own}"/>"#);
    match piece {
        Piece::Man(_) => disc,
        Piece::King(_) => format!(
            r#"{disc}<path d="M{x} {y}m-8 8l-3-15l6.5 6l4.5-10l4.5 10l6.5-6l-3 15z" fill="{other}" stroke="none"/>"#
        ),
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

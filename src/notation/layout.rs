//! How a PDN file names the squares: the attributes in `[GameType "23,W,8,8,A0,0"]`.

use super::color::{letter, split_color};
use crate::board::Color;
use crate::rules::Variant;
use crate::rules::ruleset::Naming;

/// How squares are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SquareForm {
    /// As in `22-18`.
    Numeric,
    /// As in `c3-d4`.
    Algebraic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    /// The side that moves first, and from which the board is seen.
    pub(crate) opener: Color,
    pub(crate) form: SquareForm,
    /// Where square 1 or a1 lies: 0 is near left, 1 near right, 2 far left and 3 far right.
    corner: u8,
    /// Whether the near left corner is not played on.
    pub(crate) is_mirrored: bool,
}

impl Layout {
    pub(crate) fn usual(variant: Variant) -> Self {
        let (naming, opener) = (variant.rules().naming, variant.rules().opener);
        let is_mirrored = matches!(naming, Naming::Mirrored | Naming::MirroredFromWhite);
        let form =
            if naming == Naming::Letters { SquareForm::Algebraic } else { SquareForm::Numeric };
        Self { opener, form, corner: 0, is_mirrored }.in_form(variant, form)
    }

    /// The board of CheckerBoard, which has only numbers. It lets Black open in Brazilian, and
    /// numbers Czech from a1.
    pub(crate) fn of_checkerboard(variant: Variant) -> Self {
        let numeric = |layout: Self| layout.in_form(variant, SquareForm::Numeric);
        match (variant.base(), Self::usual(variant)) {
            (Variant::BRAZILIAN, usual) => numeric(Self { opener: Color::Black, ..usual }),
            (Variant::CZECH, usual) => Self { corner: 0, ..numeric(usual) },
            (_, usual) => numeric(usual),
        }
    }

    /// The same layout on a board whose near left corner is played on.
    pub(crate) fn unmirrored(self) -> Self {
        Self { is_mirrored: false, ..self }
    }

    /// The same view of the board with the variant's usual numbers, or with a1 at the near left.
    pub(crate) fn in_form(self, variant: Variant, form: SquareForm) -> Self {
        let is_from_white =
            matches!(variant.rules().naming, Naming::MirroredFromWhite | Naming::FromWhite);
        let is_first_near = is_from_white == (self.opener == Color::White);
        let corner = match form {
            SquareForm::Algebraic => 0,
            SquareForm::Numeric if is_first_near => 1,
            SquareForm::Numeric => 2,
        };
        let is_mirrored =
            matches!(variant.rules().naming, Naming::Mirrored | Naming::MirroredFromWhite);
        Self { form, corner, is_mirrored, ..self }
    }

    /// Whether the first square is on the far row, and whether it is on the right.
    pub(crate) fn corner(self) -> (bool, bool) {
        (self.corner >= 2, self.corner % 2 == 1)
    }

    /// Reads what follows the number of the game, if it describes the board of `variant`.
    pub(crate) fn read(variant: Variant, attributes: &str) -> Option<Self> {
        let fields: Vec<_> = attributes.split(',').map(str::trim).collect();
        let [opener, width, height, notation, ref rest @ ..] = fields[..] else { return None };
        let (form, corner) = match notation.to_ascii_uppercase().as_bytes() {
            [b'N', corner @ b'0'..=b'3'] => (SquareForm::Numeric, corner - b'0'),
            [b'A' | b'S', corner @ b'0'..=b'3'] => (SquareForm::Algebraic, corner - b'0'),
            _ => return None,
        };
        let is_mirrored =
            rest.first().map_or(Self::usual(variant).is_mirrored, |&flag| flag == "1");
        let fits = [width, height].map(str::parse) == [Ok(variant.size()), Ok(variant.rows())];
        fits.then_some(Self { opener: split_color(opener)?.0, form, corner, is_mirrored })
    }

    /// The inverse of [`Self::read`].
    pub(crate) fn write(self, variant: Variant) -> String {
        let (opener, width, height) = (letter(self.opener), variant.size(), variant.rows());
        let form = if self.form == SquareForm::Numeric { 'N' } else { 'A' };
        format!("{opener},{width},{height},{form}{},{}", self.corner, u8::from(self.is_mirrored))
    }
}

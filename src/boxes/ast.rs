//! The syntax tree of a row.

use std::fmt;

use crate::text::{Span, Spanned};

/// The colour of one box.
///
/// ```
/// use stamma::boxes::Paint;
///
/// assert_eq!(Paint::from_letter('y'), Some(Paint::Yellow));
/// assert_eq!(Paint::Red.letter(), 'R');
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Paint {
    /// `R`
    Red,
    /// `B`
    Blue,
    /// `Y`
    Yellow,
}

impl Paint {
    /// Returns the colour for `letter`, which may be in either case.
    pub const fn from_letter(letter: char) -> Option<Self> {
        match letter.to_ascii_uppercase() {
            'R' => Some(Self::Red),
            'B' => Some(Self::Blue),
            'Y' => Some(Self::Yellow),
            _ => None,
        }
    }

    /// Returns the letter, in upper case.
    pub const fn letter(self) -> char {
        b"RBY"[self as usize] as char
    }
}

/// One line of boxes, in red and one other colour. It borrows its text.
///
/// ```
/// use stamma::boxes::{Paint, parse};
///
/// let row = parse("r y").value[0].value;
/// assert!(row.boxes().eq([Paint::Red, Paint::Yellow]));
/// assert_eq!(row.to_string(), "RY");
/// ```
#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// Colour letters and whitespace.
    pub(super) text: &'a [u8],
}

impl Row<'_> {
    /// Returns the boxes in order.
    pub fn boxes(&self) -> impl Iterator<Item = Paint> {
        self.text.iter().filter_map(|&byte| Paint::from_letter(byte.into()))
    }
}

impl Spanned<Row<'_>> {
    /// Returns the boxes in order, each with its span.
    ///
    /// ```
    /// let row = stamma::boxes::parse(" R Y").value[0];
    /// assert!(row.spanned_boxes().map(|item| item.span.range()).eq([1..2, 3..4]));
    /// ```
    pub fn spanned_boxes(&self) -> impl Iterator<Item = Spanned<Paint>> {
        (self.span.start..).zip(self.value.text).filter_map(|(offset, &letter)| {
            Some(Span::new(offset, offset + 1).with_value(Paint::from_letter(letter.into())?))
        })
    }
}

impl PartialEq for Row<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.boxes().eq(other.boxes())
    }
}

impl Eq for Row<'_> {}

impl fmt::Display for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.boxes().map(Paint::letter).collect::<String>())
    }
}

impl fmt::Debug for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Row({self})")
    }
}

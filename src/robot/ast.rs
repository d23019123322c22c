//! The syntax tree of a script.

use std::fmt;

use crate::text::{Span, Spanned};

/// One letter of a script.
///
/// ```
/// use stamma::robot::Step;
///
/// assert_eq!(Step::from_letter('?'), Some(Step::Lost));
/// assert_eq!(Step::North.letter(), 'N');
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// `E`
    East,
    /// `W`
    West,
    /// `N`
    North,
    /// `S`
    South,
    /// `?`, which may have been any of the others.
    Lost,
}

impl Step {
    /// Returns the step for `letter`, which may be in either case.
    pub const fn from_letter(letter: char) -> Option<Self> {
        match letter.to_ascii_uppercase() {
            'E' => Some(Self::East),
            'W' => Some(Self::West),
            'N' => Some(Self::North),
            'S' => Some(Self::South),
            '?' => Some(Self::Lost),
            _ => None,
        }
    }

    /// Returns the letter, in upper case.
    pub const fn letter(self) -> char {
        b"EWNS?"[self as usize] as char
    }
}

/// One line of steps. It borrows its text, so a long script costs no memory.
///
/// ```
/// use stamma::robot::{Script, Step};
///
/// const SCRIPT: Script = stamma::robot!(E N ?);
/// assert!(SCRIPT.steps().eq([Step::East, Step::North, Step::Lost]));
/// assert_eq!(SCRIPT.to_string(), "EN?");
/// ```
#[derive(Clone, Copy)]
pub struct Script<'a> {
    /// Step letters and whitespace.
    pub(crate) text: &'a [u8],
}

impl Script<'_> {
    /// Returns the steps in order.
    pub fn steps(&self) -> impl Iterator<Item = Step> {
        self.text.iter().filter_map(|&byte| Step::from_letter(byte.into()))
    }
}

impl Spanned<Script<'_>> {
    /// Returns the steps in order, each with its span.
    ///
    /// ```
    /// let script = stamma::robot::parse(" E N").value[0];
    /// assert!(script.spanned_steps().map(|item| item.span.range()).eq([1..2, 3..4]));
    /// ```
    pub fn spanned_steps(&self) -> impl Iterator<Item = Spanned<Step>> {
        (self.span.start..).zip(self.value.text).filter_map(|(offset, &letter)| {
            Some(Span::new(offset, offset + 1).with_value(Step::from_letter(letter.into())?))
        })
    }
}

impl PartialEq for Script<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.steps().eq(other.steps())
    }
}

impl Eq for Script<'_> {}

impl fmt::Display for Script<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.steps().map(Step::letter).collect::<String>())
    }
}

impl fmt::Debug for Script<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Script({self})")
    }
}

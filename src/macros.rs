//! The declarative macros. The chess literals need a parser, and live in `stamma-macros`.
//!
//! The names of macros and items resolve at the call site, so every path here is absolute. A local
//! variable would collide with a caller's `static` or `const` of the same name, so it has a prefix.

/// A [`Rotation`](crate::rotation::Rotation) as a constant: a size, then commands. A bad size,
/// letter or number stops the build.
///
/// Like every literal it accepts `crate = path;` before its text, but it works under any crate name
/// without that.
///
/// ```
/// use stamma::{rotation, rotation::Rotation};
///
/// const ROTATION: Rotation = rotation!(4, A 5, C -2);
/// assert_eq!(Some(ROTATION), rotation::parse("4 A 5 C -2").value);
/// ```
#[macro_export]
macro_rules! rotation {
    (crate = $path:path; $($text:tt)*) => {{
        #[allow(unused_imports)]
        use $path as _;
        $crate::rotation!($($text)*)
    }};
    ($size:literal $(, $direction:ident $($quarters:literal)?)+ $(,)?) => {{
        const ROTATION: $crate::rotation::Rotation = $crate::__private::build_rotation(
            $crate::__private::parse_size(::core::stringify!($size))
                .expect(::core::concat!(
                    "`", ::core::stringify!($size), "` is not a board size; a size is from 2 to 26",
                )),
            &[$($crate::rotation!(@parse_turn $direction $($quarters)?)),+],
            &[$($crate::rotation!(@parse_command $direction $($quarters)?)),+],
        );
        ROTATION
    }};
    (@$parse:ident $direction:ident $($quarters:literal)?) => {
        $crate::__private::$parse(::core::concat!(
            ::core::stringify!($direction) $(, ::core::stringify!($quarters))?
        ))
        .expect(::core::concat!(
            "`", ::core::stringify!($direction $($quarters)?), "` is not a command; write `C` for ",
            "clockwise or `A` for anticlockwise, then a whole number of quarter turns",
        ))
    };
    ($($anything:tt)*) => {
        ::core::compile_error!("a rotation is a size and its commands, as in `rotation!(4, A 5, C 2)`")
    };
}

/// A [`Script`](crate::robot::Script) as a constant. A letter that is no step stops the build.
///
/// Like every literal it accepts `crate = path;` before its text, but it works under any crate name
/// without that.
///
/// ```
/// use stamma::{robot, robot::Script};
///
/// const SCRIPT: Script = robot!(E N ? W W);
/// assert_eq!((SCRIPT.max_distance(), SCRIPT), (3, robot!(EN?WW)));
/// ```
#[macro_export]
macro_rules! robot {
    (crate = $path:path; $($text:tt)*) => {{
        #[allow(unused_imports)]
        use $path as _;
        $crate::robot!($($text)*)
    }};
    ($($step:tt)*) => {{
        const SCRIPT: $crate::robot::Script<'static> = {
            $(::core::assert!(
                $crate::__private::contains_only_steps(::core::stringify!($step)),
                "{}",
                ::core::concat!(
                    "`", ::core::stringify!($step),
                    "` is not a step; the steps are `E`, `W`, `N`, `S` and `?`",
                ),
            );)*
            $crate::__private::build_script(::core::concat!($(::core::stringify!($step)),*))
        };
        SCRIPT
    }};
}

/// Asserts that two boards are equal. If they are not, it draws them side by side and marks the
/// squares that differ. Each side is a [`Board`](crate::Board) or a [`Position`](crate::Position).
///
/// ```
/// use stamma::{Board, Position, assert_board_eq};
///
/// assert_board_eq!(Position::START, Board::START);
/// assert_board_eq!(Position::START.board(), Board::START, "before move {}", 1);
/// ```
#[macro_export]
macro_rules! assert_board_eq {
    ($left:expr, $right:expr $(,)?) => {
        $crate::assert_board_eq!($left, $right, "assertion `left == right` failed")
    };
    ($left:expr, $right:expr, $($message:tt)+) => {
        if let ::core::option::Option::Some(__stamma_difference) =
            $crate::__private::format_difference(&$left, &$right)
        {
            ::core::panic!("{}: {}", ::core::format_args!($($message)+), __stamma_difference);
        }
    };
    ($($anything:tt)*) => {
        ::core::compile_error!("this compares two boards, as in `assert_board_eq!(left, right)`")
    };
}

/// Asserts that two [`Position`](crate::Position)s are equal in all six FEN fields. If they are not,
/// it names the fields that differ, and shows both FENs and any difference between the boards.
///
/// ```
/// use stamma::{Position, assert_position_eq};
///
/// let position: Position = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1".parse()?;
/// assert_position_eq!(position, Position::START);
/// assert_position_eq!(&position, Position::START, "before move {}", 1);
/// # Ok::<(), stamma::Error>(())
/// ```
#[macro_export]
macro_rules! assert_position_eq {
    ($left:expr, $right:expr $(,)?) => {
        $crate::assert_position_eq!($left, $right, "assertion `left == right` failed")
    };
    ($left:expr, $right:expr, $($message:tt)+) => {
        if let ::core::option::Option::Some(__stamma_difference) =
            $crate::__private::format_position_difference(&$left, &$right)
        {
            ::core::panic!("{}: {}", ::core::format_args!($($message)+), __stamma_difference);
        }
    };
    ($($anything:tt)*) => {
        ::core::compile_error!("this compares two positions, as in `assert_position_eq!(left, right)`")
    };
}

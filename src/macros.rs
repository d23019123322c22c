//! The declarative macros. The chess literals need a parser, and live in `stamma-macros`.

/// A [`Rotation`](crate::rotation::Rotation) as a constant: a size, then commands. A bad size,
/// letter or number stops the build.
///
/// ```
/// use stamma::{rotation, rotation::Rotation};
///
/// const ROTATION: Rotation = rotation!(4, A 5, C -2);
/// assert_eq!(Some(ROTATION), rotation::parse("4 A 5 C -2").value);
/// ```
#[macro_export]
macro_rules! rotation {
    ($size:literal $(, $direction:ident $($quarters:literal)?)+ $(,)?) => {{
        const ROTATION: $crate::rotation::Rotation = $crate::__private::build_rotation(
            $crate::__private::parse_size(stringify!($size))
                .expect(concat!("`", stringify!($size), "` is not a board size; a size is from 2 to 26")),
            &[$($crate::rotation!(@parse_turn $direction $($quarters)?)),+],
            &[$($crate::rotation!(@parse_command $direction $($quarters)?)),+],
        );
        ROTATION
    }};
    (@$parse:ident $direction:ident $($quarters:literal)?) => {
        $crate::__private::$parse(concat!(stringify!($direction) $(, stringify!($quarters))?)).expect(concat!(
            "`", stringify!($direction $($quarters)?), "` is not a command; write `C` for clockwise ",
            "or `A` for anticlockwise, then a whole number of quarter turns",
        ))
    };
    ($($anything:tt)*) => {
        compile_error!("a rotation is a size and its commands, as in `rotation!(4, A 5, C 2)`")
    };
}

/// A [`Script`](crate::robot::Script) as a constant. A letter that is no step stops the build.
///
/// ```
/// use stamma::{robot, robot::Script};
///
/// const SCRIPT: Script = robot!(E N ? W W);
/// assert_eq!((SCRIPT.max_distance(), SCRIPT), (3, robot!(EN?WW)));
/// ```
#[macro_export]
macro_rules! robot {
    ($($step:tt)*) => {{
        const SCRIPT: $crate::robot::Script<'static> = {
            $(assert!(
                $crate::__private::contains_only_steps(stringify!($step)),
                "{}",
                concat!("`", stringify!($step), "` is not a step; the steps are `E`, `W`, `N`, `S` and `?`"),
            );)*
            $crate::__private::build_script(concat!($(stringify!($step)),*))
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
        match (&$left, &$right) {
            (left, right) => {
                let left = ::core::convert::AsRef::<$crate::Board>::as_ref(left);
                let right = ::core::convert::AsRef::<$crate::Board>::as_ref(right);
                if left != right {
                    panic!("{}: {}", format_args!($($message)+), $crate::draw::difference(left, right));
                }
            }
        }
    };
    ($($anything:tt)*) => {
        compile_error!("this compares two boards, as in `assert_board_eq!(left, right)`")
    };
}

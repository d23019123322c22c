//! Each macro expands to the same value, whatever names its caller defines or lacks.

/// Defines `expand_all`, which calls every macro.
macro_rules! define_expand_all {
    () => {
        pub fn expand_all() -> ::std::string::String {
            let start = ::stamma::Position::START;
            ::stamma::assert_board_eq!(start, ::stamma::Board::START);
            ::stamma::assert_board_eq!(start, start.board(), "before move {}", 1);
            ::stamma::assert_position_eq!(start, &start);
            ::std::format!(
                "{:?}",
                (
                    ::stamma::rotation!(4, A 5, C -2),
                    ::stamma::robot!(E N ? W),
                    ::stamma_macros::board!(4k3/8/8/8/8/8/8/4K3),
                    ::stamma_macros::bitboard!(a1 h8),
                    ::stamma_macros::position!("4k3/8/8/8/8/8/8/4K3 b"),
                    ::stamma_macros::san!(1. e4 e5),
                    ::stamma_macros::game!([FEN "4k3/8/8/8/8/8/8/4K3 b - - 0 1"] 1... Kd7),
                    ::stamma_macros::include_pgn!("../../examples/openings.pgn"),
                    ::stamma_macros::include_epd!("../../examples/suite.epd"),
                    ::stamma_macros::query!(
                        not has ECO and player ~ "orlen" and plies <= 50 and Date >= "2020.01.01"
                            or position "4k3/8/8/8/8/8/8/4K3 w" or moves "e4 e5" or checkmate
                            or material KRPvKR or pattern "*/*/*/???N????/*/*/*/*"
                    ),
                )
            )
        }
    };
}

mod default_scope {
    define_expand_all!();
}

#[no_implicit_prelude]
mod without_prelude {
    define_expand_all!();
}

#[expect(dead_code, non_camel_case_types, non_upper_case_globals, unused_macros)]
mod shadowed_names {
    macro_rules! shadow_macros {
        ($($name:ident)*) => { $(macro_rules! $name { (never matches) => {}; })* };
    }
    macro_rules! shadow_items {
        ($($name:ident)*) => { $(struct $name;)* };
    }
    shadow_macros!(assert compile_error concat format_args include_bytes panic stringify);
    shadow_items!(Some None Option AsRef Cow u8 u32 u64 usize f64 str core std stamma);
    static values: () = ();
    static left: () = ();
    const right: () = ();
    const ROTATION: () = ();
    const SCRIPT: () = ();

    define_expand_all!();
}

#[test]
fn expansions_do_not_depend_on_scope() {
    let expected = default_scope::expand_all();
    assert_eq!(without_prelude::expand_all(), expected);
    assert_eq!(shadowed_names::expand_all(), expected);
}

#[test]
fn board_assertion_evaluates_message_only_on_failure() {
    let mut evaluation_count = 0;
    stamma::assert_board_eq!(stamma::Board::START, stamma::Position::START, "{}", {
        evaluation_count += 1;
        evaluation_count
    });
    assert_eq!(evaluation_count, 0);
}

//! Generates the constant expression for each type that contains moves.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use stamma::epd::Record;
use stamma::pgn::Game;
use stamma::{__private, Move, Position, San};

use crate::expand::expand_raw_position;

pub fn expand_sans(sans: &[San]) -> TokenStream {
    let words = sans.iter().map(__private::encode_san);
    quote!(&__stamma::__private::decode_sans([#(#words),*]) as &[__stamma::San])
}

pub fn expand_moves(moves: &[Move]) -> TokenStream {
    let words = moves.iter().map(__private::encode_move);
    quote!(const { __stamma::__private::decode_moves([#(#words),*]) })
}

pub fn expand_line(game: &Game) -> TokenStream {
    let lines = expand_lines(std::slice::from_ref(game));
    quote!((#lines)[0])
}

pub fn expand_lines(games: &[Game]) -> TokenStream {
    let (mut moves, mut entries) = (Vec::new(), Vec::new());
    for game in games {
        moves.extend_from_slice(game.moves());
        let start = game.start().filter(|start| *start != Position::START || start.is_chess960());
        let start = expand_option(start.as_ref().map(expand_raw_position));
        let (move_count, end) =
            (game.moves().len(), expand_raw_position(&game.end().unwrap_or_default()));
        entries.push(quote!((#start, #move_count, #end)));
    }
    let moves = expand_moves(&moves);
    quote!(&__stamma::__private::decode_lines(&#moves, [#(#entries),*]) as &[__stamma::Line])
}

pub fn expand_test_positions(records: &[Record]) -> TokenStream {
    let (mut moves, mut entries) = (Vec::new(), Vec::new());
    for record in records {
        let (best_moves, avoid_moves) = (record.best_moves(), record.avoid_moves());
        let move_counts = [best_moves.len(), avoid_moves.len()];
        moves.extend([best_moves, avoid_moves].concat());
        let position = expand_raw_position(&record.position);
        let [id, comment] = [record.id(), record.comment()].map(expand_option);
        let perft_counts = record.perft_counts().map(|(depth, count)| quote!((#depth, #count)));
        entries
            .push(quote!((#position, #id, #comment, [#(#move_counts),*], &[#(#perft_counts),*])));
    }
    let moves = expand_moves(&moves);
    quote! {
        &__stamma::__private::decode_test_positions(&#moves, [#(#entries),*])
            as &[__stamma::TestPosition]
    }
}

pub fn expand_option(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}

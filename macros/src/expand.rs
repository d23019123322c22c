//! Generates the constant expression for a bitboard, a board or a position.
//!
//! Every expansion names the library `__stamma`, an alias that [`crate::crate_path`] declares.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use stamma::{__private, Bitboard, Board, Position};

pub fn expand_bitboard(Bitboard(bits): &Bitboard) -> TokenStream {
    quote!(__stamma::Bitboard(#bits))
}

pub fn expand_board(board: &Board) -> TokenStream {
    let raw_board = expand_raw_board(board);
    quote!(__stamma::__private::decode_board(#raw_board))
}

pub fn expand_position(position: &Position) -> TokenStream {
    let raw_position = expand_raw_position(position);
    quote!(__stamma::__private::decode_position(#raw_position))
}

fn expand_raw_board(board: &Board) -> TokenStream {
    let (mailbox, bitboards) = __private::encode_board(board);
    let mailbox = Literal::byte_string(mailbox);
    quote!((#mailbox, [#(#bitboards),*]))
}

pub fn expand_raw_position(position: &Position) -> TokenStream {
    let (board, (words, bytes)) =
        (expand_raw_board(position.board()), __private::encode_state(position));
    let bytes = Literal::byte_string(&bytes);
    quote!((#board, [#(#words),*], #bytes))
}

use stamma_macros::bitboard;

fn main() {
    let _ = bitboard!(e4 e9 d5 e4);
    let _ = bitboard!("a1 i1");
}

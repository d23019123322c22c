use stamma_macros::bitboard;

fn main() {
    let _ = bitboard!(CENTER);
    let _ = bitboard!(Square::E4);
}

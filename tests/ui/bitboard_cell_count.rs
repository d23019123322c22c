use stamma_macros::bitboard;

fn main() {
    let _ = bitboard!(XXX..... ........);
}

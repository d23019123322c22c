use stamma_macros::board;

fn main() {
    let _ = board!(8/8/8/3X4/8/8/8/9);
}

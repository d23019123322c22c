use stamma_macros::board;

fn main() {
    let _ = board!("8/8/8/8/8/8/8/8 w - - 0 1");
}

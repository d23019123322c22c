use stamma_macros::position;

fn main() {
    let _ = position!(3k4/8/8/8/8/8/8/3R2K1 w - - 0 1);
}

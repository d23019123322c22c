use stamma_macros::position;

fn main() {
    let _ = position!("4k3/8/8/8/3K4/8/8/K7 w - - 0 1");
}

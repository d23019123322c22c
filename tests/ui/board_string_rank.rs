use stamma_macros::board;

fn main() {
    let _ = board!("8/8/8/4P4/8/8/8/8");
}

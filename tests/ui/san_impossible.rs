use stamma_macros::san;

fn main() {
    let _ = san!(1. axc3 g1f3);
}

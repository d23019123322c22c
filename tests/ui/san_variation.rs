use stamma_macros::san;

fn main() {
    let _ = san!(1. e4 (1. d4) e5);
}

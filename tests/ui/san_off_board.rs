use stamma_macros::san;

fn main() {
    let _ = san!(1. e4 e9 2. Nj3);
}

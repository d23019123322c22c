use stamma_macros::san;

fn main() {
    let _ = san!([Round "1"] 1. e4);
}

use stamma_macros::san;

fn main() {
    let _ = san!("Ruy Lopez\n\n1. e4 e5");
}

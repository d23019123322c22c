use stamma_macros::san;

fn main() {
    let _ = san!(1. Sf3);
}

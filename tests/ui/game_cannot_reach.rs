use stamma_macros::game;

fn main() {
    let _ = game!("1. e4 e5 2. Nf4 Nc6 3. Ng5");
}

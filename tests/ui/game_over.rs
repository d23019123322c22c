use stamma_macros::game;

fn main() {
    let _ = game!(1. f3 e5 2. g4 Qh4 # 3. a3);
}

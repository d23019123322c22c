use stamma_macros::game;

fn main() {
    let _ = game!("Ruy Lopez\n\n1. e4 e5");
    let _ = game!(Ruy Lopez [Round "1"] 1. e4 e5);
    let _ = game!(opening 1. e4 e5);
    let _ = game!("1. e4 e5 *\n\nThe end");
}

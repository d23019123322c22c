use stamma_macros::game;

fn main() {
    let _ = game!([FEN "4k3/8/8/8/8/8/8/04K3 w - - 0 1"] 1. Kd2);
}

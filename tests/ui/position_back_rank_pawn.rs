use stamma_macros::position;

fn main() {
    let _ = position!("P3k3/8/8/8/8/8/8/4K3 w - - 0 1");
}

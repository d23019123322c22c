use stamma_macros::position;

fn main() {
    let _ = position!("4k3/8/8/8/8/8/8/4K3 w K e6 0 1");
}

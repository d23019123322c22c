use stamma_macros::position;

fn main() {
    let _ = position!("4k3/8/8/8/8/8/8/4K3 white 0-0 e4 O 1");
}

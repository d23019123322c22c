use stamma::rotation;

fn main() {
    let _ = rotation!(27, A 1);
}

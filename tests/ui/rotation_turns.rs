use stamma::rotation;

fn main() {
    let _ = rotation!(4, C 1.5);
}

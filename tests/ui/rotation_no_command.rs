use stamma::rotation;

fn main() {
    let _ = rotation!(4);
}

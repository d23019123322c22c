use stamma::robot;

fn main() {
    let _ = robot!(E N U);
}

use stamma_macros::query;

fn main() {
    let _ = query!(moves "1. e4 e5 2. Ke3");
}

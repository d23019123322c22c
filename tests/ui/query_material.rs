use stamma_macros::query;

fn main() {
    let _ = query!(material KRXvKR);
}

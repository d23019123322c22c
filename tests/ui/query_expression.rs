use stamma_macros::query;

fn main() {
    let _ = query!(FILTER);
    let _ = query!(concat!("has ", "ECO"));
    let _ = query!(WhiteElo >= MIN_ELO);
}

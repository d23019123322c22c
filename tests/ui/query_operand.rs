use stamma_macros::query;

fn main() {
    let _ = query!(WhiteElo >=);
    let _ = query!(WhiteElo => 2700);
    let _ = query!(plies ~ "40");
    let _ = query!();
}

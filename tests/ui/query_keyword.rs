use stamma_macros::query;

fn main() {
    let _ = query!(has ECO adn checkmate);
    let _ = query!("has ECO adn checkmate");
}

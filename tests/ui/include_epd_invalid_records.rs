use stamma_macros::include_epd;

fn main() {
    let _ = include_epd!("data/illegal.epd");
}

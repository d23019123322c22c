fn main() {
    stamma::assert_position_eq!(stamma::Position::START);
}

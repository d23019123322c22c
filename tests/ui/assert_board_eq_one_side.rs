fn main() {
    stamma::assert_board_eq!(stamma::Board::START);
}

use stamma_macros::board;

fn main() {
    let _ = board! {
        . . k . . . . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        . . . - . . . .
        . . . . . . . .
        K . . . . . . .
    };
}

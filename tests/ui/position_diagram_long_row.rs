use stamma_macros::position;

fn main() {
    let _ = position! {
        . . . . k . . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        . . . . K . . b
        b - - 0 1
    };
}

use stamma_macros::position;

fn main() {
    let _ = position! {
        . . . . k . . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        . P . . K . . .
        w - - 0 1
    };
}

use stamma_macros::san;

fn main() {
    let _ = san!(e8 e4=Q Ke8=Q e8=K);
}

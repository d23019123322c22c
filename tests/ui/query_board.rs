use stamma_macros::query;

fn main() {
    let _ = query!(position "8/8/8/4P4/8/8/8/8" or pattern "*/*/*/???X????/*/*/*/*");
}

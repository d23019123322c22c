//! Counts in messages.

/// Returns `1 game` or `2 games`.
pub fn format_count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

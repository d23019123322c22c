//! The escapes of the strings in PGN tags and in queries.

use std::borrow::Cow;

/// Removes the backslash from each `\"` and `\\` in `value`.
#[inline]
pub fn unescape(value: Cow<'_, str>) -> Cow<'_, str> {
    if value.bytes().any(|byte| byte == b'\\') { remove_escapes(&value).into() } else { value }
}

#[cold]
fn remove_escapes(value: &str) -> String {
    let mut characters = value.chars().peekable();
    let next_unescaped = || match characters.next()? {
        '\\' => characters.next_if(|next| matches!(next, '"' | '\\')).or(Some('\\')),
        other => Some(other),
    };
    std::iter::from_fn(next_unescaped).collect()
}

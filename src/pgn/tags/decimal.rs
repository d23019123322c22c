//! Decimal numbers, in fixed point.
//!
//! ```text
//! decimal = integer ("." digit*)? | "." digit+
//! ```

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, value};
use nom::sequence::preceded;

use crate::syntax::ByteResult;
use crate::syntax::primitives::{literal, saturating_u64, take_bytes_while1};

/// Parses a decimal number, and returns it multiplied by 1000.
pub fn thousandths(input: &[u8]) -> ByteResult<'_, u64> {
    let digits = || take_bytes_while1(|byte| byte.is_ascii_digit());
    let with_integer = (saturating_u64, opt(preceded(literal("."), opt(digits()))))
        .map(|(integer, fraction)| (integer, fraction.flatten().unwrap_or_default()));
    let without_integer = (value(0, literal(".")), digits());
    let scale = |(integer, fraction): (u64, &[u8])| {
        fraction.iter().chain(b"000").take(3).fold(integer, |total, digit| {
            total.saturating_mul(10).saturating_add(u64::from(digit - b'0'))
        })
    };
    alt((with_integer, without_integer)).map(scale).parse(input)
}

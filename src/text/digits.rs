//! Formatting of numbers. Move numbers and clocks are small, so a table holds their digits.

use std::fmt::NumBuffer;

/// The digits of each number, with the digit count in the last byte.
static DIGITS: [[u8; 4]; 1000] = {
    let mut table = [[0; 4]; 1000];
    let mut n = 0;
    while n < table.len() {
        let [hundreds, tens, ones] =
            [b'0' + (n / 100) as u8, b'0' + (n / 10 % 10) as u8, b'0' + (n % 10) as u8];
        table[n] = match n {
            0..10 => [ones, 0, 0, 1],
            10..100 => [tens, ones, 0, 2],
            _ => [hundreds, tens, ones, 3],
        };
        n += 1;
    }
    table
};

/// Returns the padded digits and the digit count of `number`, if it is less than 1,000.
#[inline]
pub fn lookup_digits(number: u64) -> Option<([u8; 4], usize)> {
    let digits = *DIGITS.get(usize::try_from(number).ok()?)?;
    Some((digits, usize::from(digits[3] & 3)))
}

/// Appends `number` in decimal.
#[inline]
pub fn append_number(number: u64, out: &mut Vec<u8>) {
    match lookup_digits(number) {
        Some((digits, length)) => {
            out.extend_from_slice(&digits);
            out.truncate(out.len() - digits.len() + length);
        }
        None => out.extend_from_slice(number.format_into(&mut NumBuffer::new()).as_bytes()),
    }
}

#[test]
fn append_number_matches_display() {
    for number in (0..1100).chain([u64::MAX]) {
        let mut out = vec![b'>'];
        append_number(number, &mut out);
        assert_eq!(out, format!(">{number}").as_bytes());
    }
}

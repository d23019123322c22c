//! The cost of writing one character in place of another, in nats.

/// The classes of character in a move. Errors within a class are the common ones.
const CLASSES: [&[u8]; 3] = [b"PNBRQK", b"abcdefgh", b"12345678"];

/// Pairs of characters that are confused in handwriting or by OCR, in either direction.
const LOOK_ALIKES: &[u8] = b"B8 B3 BE NH NM NW KH KX QO Q0 QD O0 Oo OD \
    ao aq ag b6 bh bf bd cg co dg dA eo ft f+ g9 gq gy hn hk \
    1l 1I 1i 1| 1! 17 27 2Z 2z 38 4A 5S 5s 6G 68 7T 7Z 8S";

/// The pairs that are confused most often on the sheets of the Handwritten Chess Scoresheet dataset.
const FREQUENT_CONFUSIONS: &[u8] = b"ce fg ac ad BR KR Nh 35 45 56";

const CASE_COST: f32 = 2.0;
/// A look-alike of another class, which makes the token unreadable and has few explanations.
const FOREIGN_LOOK_ALIKE_COST: f32 = 3.0;
const LOOK_ALIKE_COST: f32 = 5.4;
const FREQUENT_CONFUSION_COST: f32 = 4.7;
/// A rank counted from the other side of the board.
const MIRRORED_RANK_COST: f32 = 4.8;
/// A neighbouring file or rank, or a file counted from the other side of the board.
const ADJACENT_COST: f32 = 5.5;
const SAME_CLASS_COST: f32 = 6.1;
const OTHER_CLASS_COST: f32 = 8.0;
/// A `?` in place of a character.
const LOST_COST: f32 = 0.5;

/// The costs in tenths of a nat, by the intended and then the written ASCII character.
static COSTS: [[u8; 128]; 128] = build_cost_table();

/// Returns the cost of writing `written` for `intended`. Both are ASCII.
#[inline]
pub fn substitution_cost(intended: u8, written: u8) -> f32 {
    f32::from(COSTS[usize::from(intended & 127)][usize::from(written & 127)]) * 0.1
}

const fn build_cost_table() -> [[u8; 128]; 128] {
    /// Lowers the cost of confusing two characters, in either direction, to at most `cost`.
    const fn lower(table: &mut [[u8; 128]; 128], first: u8, second: u8, cost: f32) {
        let (first, second, tenths) = (first as usize, second as usize, (cost * 10.0) as u8);
        if tenths < table[first][second] {
            (table[first][second], table[second][first]) = (tenths, tenths);
        }
    }
    let mut table = [[(OTHER_CLASS_COST * 10.0) as u8; 128]; 128];
    let mut class_index = 0;
    while class_index < CLASSES.len() {
        let class = CLASSES[class_index];
        let mut pair_index = 0;
        while pair_index < class.len() * class.len() {
            let (first, second) = (pair_index / class.len(), pair_index % class.len());
            let cost = match (class[0], first + second, first.abs_diff(second)) {
                (b'1', 7, _) => MIRRORED_RANK_COST,
                (b'a', 7, _) | (b'a' | b'1', _, 1) => ADJACENT_COST,
                _ => SAME_CLASS_COST,
            };
            lower(&mut table, class[first], class[second], cost);
            pair_index += 1;
        }
        class_index += 1;
    }
    let mut offset = 0;
    while offset < LOOK_ALIKES.len() {
        let (first, second) = (LOOK_ALIKES[offset], LOOK_ALIKES[offset + 1]);
        let is_same_class =
            table[first as usize][second as usize] < (OTHER_CLASS_COST * 10.0) as u8;
        let cost = if is_same_class { LOOK_ALIKE_COST } else { FOREIGN_LOOK_ALIKE_COST };
        lower(&mut table, first, second, cost);
        offset += 3;
    }
    offset = 0;
    while offset < FREQUENT_CONFUSIONS.len() {
        let (first, second) = (FREQUENT_CONFUSIONS[offset], FREQUENT_CONFUSIONS[offset + 1]);
        lower(&mut table, first, second, FREQUENT_CONFUSION_COST);
        offset += 3;
    }
    let mut intended = 0_u8;
    while intended < 128 {
        lower(&mut table, intended, intended.to_ascii_lowercase(), CASE_COST);
        lower(&mut table, intended, b'?', LOST_COST);
        lower(&mut table, intended, intended, 0.0);
        intended += 1;
    }
    table
}

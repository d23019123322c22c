//! The plies that the move numbers of a line skip.

use super::token::MoveToken;

/// The longest omission, in plies, for which the decoder guesses the moves.
pub const MAX_FILLED_OMISSION_LENGTH: usize = 4;

/// Returns, for each of `tokens`, how many plies its move number says are missing before it.
///
/// A number that the next number does not continue is a typing error, and implies no omission.
pub fn measure_omissions(tokens: &[MoveToken]) -> Vec<usize> {
    let find_ply = |(index, token): (usize, &MoveToken)| {
        let ply = token.number?.value.saturating_mul(2) | u64::from(token.has_black_number);
        Some((index, usize::try_from(ply).unwrap_or(usize::MAX)))
    };
    let numbers: Vec<(usize, usize)> = tokens.iter().enumerate().filter_map(find_ply).collect();
    let mut omissions = vec![0; tokens.len()];
    for (pair_index, &[(last_index, last_ply), (index, ply)]) in numbers.array_windows().enumerate()
    {
        let follows_sequence = pair_index == 0 || numbers[pair_index - 1].1 < last_ply;
        let is_continued = numbers.get(pair_index + 2).is_none_or(|next| next.1 > ply);
        if follows_sequence && is_continued {
            omissions[index] = ply.saturating_sub(last_ply).saturating_sub(index - last_index);
        }
    }
    omissions
}

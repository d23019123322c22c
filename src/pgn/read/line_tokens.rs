//! The move tokens of one line of a game, as [`repair`](crate::repair) takes them.

use crate::pgn::parser::{Event, Movetext};
use crate::pgn::syntax::move_numbers::compute_ply_index;
use crate::repair::{MoveToken, Notation};
use crate::san::move_token;
use crate::syntax::primitives::parse_all;
use crate::text::{Span, Spanned};

/// The tokens from the start of a game to the end of one of its lines.
#[derive(Default)]
pub struct TokenLine {
    pub tokens: Vec<MoveToken>,
    /// The index of the line's first own token. Those before it belong to enclosing lines.
    pub branch_index: usize,
    /// The nesting depth of the line, which is 0 for the main line.
    pub depth: usize,
}

/// Returns the line that contains the token at `target`, or else the main line.
pub fn collect_line(movetext: &Movetext<'_>, target: Option<Span>) -> TokenLine {
    let source = movetext.lexer.source;
    let mut line = TokenLine::default();
    // For each open variation, its branch index and the tokens that it replaces.
    let mut branches: Vec<(usize, Vec<MoveToken>)> = Vec::new();
    let (mut depth, mut is_found, mut is_complete) = (0, target.is_none(), false);
    let (mut pending_number, mut last_dotted_number) = (None, None);
    movetext.scan(&mut |event, mut span| {
        let text = &source[span.range()];
        let (syntax, is_optional) = match event {
            Event::VariationStart { depth: new_depth } => {
                depth = new_depth;
                if !is_found {
                    let index =
                        line.tokens.iter().rposition(|token| !token.is_optional).unwrap_or(0);
                    branches.push((index, line.tokens.split_off(index)));
                }
                return;
            }
            Event::VariationEnd { depth: new_depth } => {
                (depth, pending_number) = (new_depth, None);
                is_complete |= is_found && depth < line.depth;
                if let Some((index, mut replaced)) = branches.pop().filter(|_| !is_found) {
                    line.tokens.truncate(index);
                    line.tokens.append(&mut replaced);
                }
                return;
            }
            _ if is_complete || is_found && depth != line.depth => return,
            Event::MoveNumber(value) => {
                let has_dot = !text.iter().all(u8::is_ascii_digit);
                // Among numbers with dots, `64` is more likely `b4` than a move number.
                if has_dot
                    || last_dotted_number.is_none_or(|last: u64| value.wrapping_sub(last) <= 1)
                {
                    pending_number = Some(span.with_value(value));
                    last_dotted_number = has_dot.then_some(value);
                    return;
                }
                (None, true)
            }
            Event::Glyph(_) if text[0] == b'?' && is_detached_question_mark(source, span) => {
                (None, true)
            }
            // In a game with errors, the annotation of `Bb5???` may be a lost move.
            Event::Glyph(_)
                if source[span.start..].starts_with(b"???")
                    && !source[..span.start].ends_with(b"?") =>
            {
                span.end += source[span.end..].iter().take_while(|&&byte| byte == b'?').count();
                (None, true)
            }
            Event::Move(syntax) => (Some(syntax), false),
            Event::InvalidToken => (None, false),
            _ => return,
        };
        if Some(span) == target {
            (is_found, line.depth) = (true, depth);
            line.branch_index = branches.last().map_or(0, |branch| branch.0);
        }
        let number = pending_number.take();
        let is_black = |number: Spanned<u64>| compute_ply_index(number, source) % 2 == 1;
        let has_black_number = number.is_some_and(is_black);
        line.tokens.push(MoveToken {
            number,
            has_black_number,
            is_optional,
            ..MoveToken::new(span, syntax)
        });
    });
    line.tokens = split_joined_moves(&line.tokens, movetext);
    locate_annotations(&mut line.tokens, movetext);
    line
}

/// Sets the extent of the annotations of each of `tokens`, which are in source order.
fn locate_annotations(tokens: &mut [MoveToken], movetext: &Movetext<'_>) {
    let source = movetext.lexer.source;
    let mut pending_tokens = tokens.iter_mut().filter(|token| !token.is_optional).peekable();
    let mut current: Option<&mut MoveToken> = None;
    // The nesting depth, relative to `current`.
    let mut depth = 0_usize;
    movetext.scan(&mut |event, span: Span| {
        while let Some(token) = pending_tokens.next_if(|token| token.span.start < span.end) {
            token.annotations = MoveToken::new(token.span, None).annotations;
            (current, depth) = (Some(token), 0);
        }
        let Some(token) = current.as_mut().filter(|token| token.span.end <= span.start) else {
            return;
        };
        let annotations = &mut token.annotations;
        match event {
            Event::VariationStart { .. } => depth += 1,
            Event::VariationEnd { .. } if depth > 0 => {
                depth -= 1;
                annotations.variations_end = span.end;
            }
            Event::Move(syntax) if depth > 0 => {
                _ = annotations.variation_move.get_or_insert(syntax)
            }
            _ if depth > 0 => {}
            Event::Marker(_) | Event::Glyph(_) | Event::Comment => {
                // A line comment needs its line ending wherever it is moved.
                let end = span.end
                    + match (source[span.start], &source[span.end..]) {
                        (b';' | b'%', [b'\r', b'\n', ..]) => 2,
                        (b';' | b'%', [b'\r' | b'\n', ..]) => 1,
                        _ => 0,
                    };
                if annotations.end == annotations.variations_end {
                    annotations.end = end;
                }
                annotations.variations_end = end;
            }
            _ => current = None,
        }
    });
}

/// Returns whether the glyph at `span` is only question marks, and follows whitespace.
fn is_detached_question_mark(source: &[u8], span: Span) -> bool {
    source[span.range()].iter().all(|&byte| byte == b'?')
        && source[..span.start].last().is_some_and(u8::is_ascii_whitespace)
}

/// Splits each invalid token that is all there is between two move numbers, and ends in a move.
/// The lexer takes `Rd g6` for one move with a space inside, but in `19. Rd g6 20.` it is two.
fn split_joined_moves(tokens: &[MoveToken], movetext: &Movetext<'_>) -> Vec<MoveToken> {
    let split_token = |token: &MoveToken| {
        let text = &movetext.lexer.source[token.span.range()];
        let first_length =
            text.iter().position(u8::is_ascii_whitespace).filter(|&length| length > 1)?;
        let second = text[first_length..].trim_ascii_start();
        let syntax = parse_all(|input| move_token(input, movetext.options.language), second)?;
        let Span { start, end } = token.span;
        Some([
            MoveToken { span: Span::new(start, start + first_length), ..*token },
            MoveToken::new(Span::new(end - second.len(), end), Some(syntax)),
        ])
    };
    let mut output = Vec::with_capacity(tokens.len());
    for (index, token) in tokens.iter().enumerate() {
        let is_alone = token.has_white_number()
            && tokens.get(index + 1).is_some_and(|next| next.has_white_number());
        match (is_alone && token.syntax.is_none()).then(|| split_token(token)).flatten() {
            Some(parts) => output.extend_from_slice(&parts),
            None => output.push(*token),
        }
    }
    output
}

/// Returns how the moves of `movetext` are written.
pub fn detect_notation(movetext: &Movetext<'_>) -> Notation {
    Notation {
        language: movetext.options.language,
        is_lowercase: movetext.has_only_lowercase_moves(),
    }
}

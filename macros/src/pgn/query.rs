//! Parses and expands `query!`.

use proc_macro::{Delimiter, TokenTree};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use stamma::Spanned;
use stamma::query::{Comparison, Date, Expression, Query, Subject, Test, Value};

use super::expand::{expand_moves, expand_option};
use crate::error::Result;
use crate::expand::expand_board;
use crate::source::Source;
use crate::tokens::{flatten, is_punct, parse_string};

/// Returns whether `tokens` have the form of a constant or a macro call, and are not a keyword.
pub fn is_expression(tokens: &[TokenTree]) -> bool {
    match tokens {
        [TokenTree::Ident(name)] => !name.to_string().contains(char::is_lowercase),
        [.., TokenTree::Ident(_), bang, TokenTree::Group(_)] => is_punct(bang, '!'),
        _ => tokens.iter().any(|token| is_punct(token, ':')),
    }
}

pub fn parse_query(tokens: &[TokenTree]) -> Result<Query> {
    let mut source = Source::default();
    match tokens {
        [literal] => source.push(literal),
        _ => push_tokens(tokens, &mut source),
    }
    source.parse()
}

/// Appends `tokens` with a space between them, except inside an operator, a negative number or material.
fn push_tokens(tokens: &[TokenTree], source: &mut Source) {
    for token in tokens {
        let continues_operator =
            is_punct(token, '=') && source.text.ends_with(['<', '>', '!', '=']);
        // Rust splits `KP*vK` at the star, after which only more pieces belong to the word.
        let is_pieces = |text: &str| text.chars().all(|letter| "KQRBNPVkqrbnpv".contains(letter));
        let continues_material =
            is_punct(token, '*') || source.text.ends_with('*') && is_pieces(&token.to_string());
        if !(continues_operator
            || continues_material
            || source.text.is_empty()
            || source.text.ends_with(['-', '(']))
        {
            source.text.push(' ');
        }
        if let TokenTree::Group(group) = token
            && group.delimiter() == Delimiter::Parenthesis
        {
            source.push_text("(", group.span_open());
            push_tokens(&flatten(group.stream()), source);
            source.push_text(")", group.span_close());
        } else if let Some(value) = parse_string(token) {
            let escaped = value.replace('\\', r"\\").replace('"', "\\\"");
            source.push_string(&format!("\"{escaped}\""), token.span());
        } else {
            source.push(token);
        }
    }
}

/// Expands `query`, or an arbitrary query in place of an invalid one.
pub fn expand_query(query: Option<&Query>) -> TokenStream {
    let fallback = Spanned { value: Expression::Test(Test::Checkmate), span: Default::default() };
    let expression = expand_spanned(query.map_or(&fallback, Query::expression), expand_expression);
    quote!(__stamma::query::Query::new(#expression))
}

/// The recursion is bounded by `Query::MAX_DEPTH`.
fn expand_expression(expression: &Expression) -> TokenStream {
    let variant = match expression {
        Expression::Or(operands) => {
            let operands = expand_list(operands, expand_expression);
            quote!(Or(#operands))
        }
        Expression::And(operands) => {
            let operands = expand_list(operands, expand_expression);
            quote!(And(#operands))
        }
        Expression::Not(operand) => {
            let operand = expand_spanned(operand, expand_expression);
            quote!(Not(__stamma::query::Negation::from_static(const { &#operand })))
        }
        Expression::Test(test) => {
            let test = expand_test(test);
            quote!(Test(#test))
        }
    };
    quote!(__stamma::query::Expression::#variant)
}

fn expand_test(test: &Test) -> TokenStream {
    let (variant, fields) = match test {
        Test::Checkmate
        | Test::Stalemate
        | Test::Underpromotion
        | Test::EnPassant
        | Test::OppositeBishops
        | Test::Repetition
        | Test::FiftyMoves
        | Test::InsufficientMaterial => return expand_variant(quote!(__stamma::query::Test), test),
        Test::SamePosition(operands) => {
            (quote!(SamePosition), expand_list(operands, expand_expression))
        }
        Test::Flip(operands) => (quote!(Flip), expand_list(operands, expand_expression)),
        Test::Pawns(board) => (quote!(Pawns), expand_spanned(board, expand_board)),
        Test::Move(side, patterns) => {
            let side = expand_side(*side);
            let patterns = expand_list(patterns, |pattern| {
                let (squares, indices) = stamma::__private::encode_move_pattern(pattern);
                quote!(__stamma::__private::decode_move_pattern(([#(#squares),*], [#(#indices),*])))
            });
            (quote!(Move), quote!(#side, #patterns))
        }
        Test::Comparison(comparison) => (quote!(Comparison), expand_comparison(comparison)),
        Test::Has(name) => (quote!(Has), expand_spanned(name, |name| expand_string(name))),
        Test::Position(board, turn) => {
            let board = expand_spanned(board, expand_board);
            let turn = expand_side(*turn);
            (quote!(Position), quote!(#board, #turn))
        }
        Test::Pattern(pattern) => {
            let pattern = expand_spanned(pattern, |pattern| {
                let (board, wildcards) = (expand_board(pattern.board()), pattern.wildcards().0);
                quote!(__stamma::query::Pattern::new(#board, __stamma::Bitboard(#wildcards)))
            });
            (quote!(Pattern), pattern)
        }
        Test::Material(material) => {
            let material = expand_spanned(material, |material| {
                let [white, black] = material.counts();
                let [white_wildcards, black_wildcards] = material.wildcards();
                quote!(__stamma::query::Material::new([[#(#white),*], [#(#black),*]])
                    .with_wildcards([[#(#white_wildcards),*], [#(#black_wildcards),*]]))
            });
            (quote!(Material), material)
        }
        Test::Moves(moves) => {
            let moves = expand_list(moves, |&mv| {
                let array = expand_moves(&[mv]);
                quote!(#array[0])
            });
            (quote!(Moves), moves)
        }
        _ => unreachable!("the test {test:?} has no expansion"),
    };
    quote!(__stamma::query::Test::#variant(#fields))
}

fn expand_side(side: Option<Spanned<stamma::Color>>) -> TokenStream {
    expand_option(
        side.map(|side| {
            expand_spanned(&side, |color| expand_variant(quote!(__stamma::Color), color))
        }),
    )
}

fn expand_comparison(Comparison { subject, operator, value }: &Comparison) -> TokenStream {
    let subject = expand_spanned(subject, |subject| match subject {
        Subject::Tag(name) => {
            let name = expand_string(name);
            quote!(__stamma::query::Subject::Tag(#name))
        }
        _ => expand_variant(quote!(__stamma::query::Subject), subject),
    });
    let operator = expand_spanned(operator, |operator| {
        expand_variant(quote!(__stamma::query::Operator), operator)
    });
    let value = expand_spanned(value, expand_value);
    quote!(__stamma::query::Comparison { subject: #subject, operator: #operator, value: #value })
}

fn expand_value(value: &Value) -> TokenStream {
    let variant = match value {
        Value::Number(number) => {
            // An infinite number has no literal.
            let bits = number.to_bits();
            quote!(Number(::core::primitive::f64::from_bits(#bits)))
        }
        Value::String(string) => {
            let string = expand_string(string);
            quote!(String(#string))
        }
        Value::Date(Date { first, last }) => {
            quote!(Date(__stamma::query::Date { first: [#(#first),*], last: [#(#last),*] }))
        }
        _ => unreachable!("the value {value:?} has no expansion"),
    };
    quote!(__stamma::query::Value::#variant)
}

/// Expands a unit variant of the enum at `path`, whose derived `Debug` output is its name.
fn expand_variant(path: TokenStream, variant: &dyn std::fmt::Debug) -> TokenStream {
    let name = format_ident!("{}", format!("{variant:?}"));
    quote!(#path::#name)
}

fn expand_string(string: &str) -> TokenStream {
    quote!(__stamma::__private::Cow::Borrowed(#string))
}

fn expand_list<T>(items: &[Spanned<T>], expand: fn(&T) -> TokenStream) -> TokenStream {
    let items = items.iter().map(|item| expand_spanned(item, expand));
    quote!(__stamma::__private::Cow::Borrowed(const { &[#(#items),*] }))
}

fn expand_spanned<T>(spanned: &Spanned<T>, expand: fn(&T) -> TokenStream) -> TokenStream {
    let (value, stamma::Span { start, end }) = (expand(&spanned.value), spanned.span);
    quote!(__stamma::Spanned { value: #value, span: __stamma::Span::new(#start, #end) })
}

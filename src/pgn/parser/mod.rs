//! The PGN parser, which turns a text into spanned [`Event`]s.
//!
//! It alone decides where a game starts and ends and how variations nest. Syntax checking, replay
//! and repair consume its events.
//!
//! ```text
//! input = game*
//! game  = header movetext result? trailer
//! ```

mod damaged_tag;
mod event;
mod game;
mod header;
mod header_item;
mod line;
mod movetext;

mod trailer;

pub(super) use event::{Event, TagSpans, Visitor};
pub(super) use game::{GameVisitor, SkipMovetext, parse_game, parse_games};
pub(super) use header::MAX_TAGS;
pub(super) use line::starts_movetext;
pub(super) use movetext::{Movetext, MovetextEnd};

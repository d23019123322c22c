//! The PGN writer. A game or a tree supplies [`Element`]s, [`strip`] filters them, and [`layout`]
//! turns them into text.

mod element;
mod formatter;
mod layout;
mod strip;
mod tags;

pub(super) use element::Element;
pub use formatter::Formatter;
pub use layout::Style;
pub use strip::{Annotation, StripCounts};
pub(super) use tags::{DOUBLE_FORFEIT, MAX_CUSTOM_TAGS, OutputTag, complete_tags};

//! The well-known tags, and one type and one parser for each kind of value.

mod date;
mod decimal;
pub mod index;
mod rating;
pub mod reserved;
mod result;
mod standard_tag;
mod time_control;
mod validate;
mod well_known;

pub use date::Date;
pub(super) use decimal::thousandths;
pub use rating::Rating;
pub use result::GameResult;
pub(super) use result::resolve_outcome;
pub(super) use standard_tag::StandardTag;
pub use time_control::{Period, TimeControl};
pub(super) use validate::validate_tag_value;
pub use well_known::{ValueKind, WellKnownTag, is_unknown_value};

//! Compiles `src/chess` as a crate of its own. It fails if the module uses an import, a method or a
//! trait implementation from a module above it.

#[expect(dead_code, unused_imports, reason = "only the modules above use some items")]
#[path = "../../../../src/chess/mod.rs"]
pub mod chess;

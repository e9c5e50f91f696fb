//! What Chromium and the most used libraries define.
//!
//! The tables in `facts/` are made by `cargo xtask facts`, from the browser and the packages
//! themselves. Where a table does not say, the answer is that anything may be there.

mod address;
mod library;
mod shape;
mod table;
mod version;

pub use address::{Remote, identify};
pub use library::{LibraryFile, Release, is_a_librarys_id, library_defining};
pub use shape::{MemberKind, Shape};
pub use version::Version;

/// Whether the browser gives every page a global of this name.
pub fn is_window_property(name: &str) -> bool {
    static WINDOW: std::sync::LazyLock<Shape> =
        std::sync::LazyLock::new(|| Shape::of_browser("window").expect("the table has it"));
    WINDOW.member(name).is_some()
}

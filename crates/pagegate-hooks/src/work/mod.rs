//! What the agent has touched since its work began, and what was broken before.
//!
//! A stop names no files, and a shell command's writes show in no event. So a [`Baseline`] of the
//! project is taken when work begins, kept in the [`Session`], and compared with a new [`Survey`].

mod baseline;
mod places;
mod session;
mod survey;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

pub(crate) use baseline::Baseline;
pub(crate) use session::{Entry, Session};
pub(crate) use survey::{FileState, Survey, is_page};

/// A short name for `value`, by which to know it again. State keeps these instead of text.
pub(crate) fn digest(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

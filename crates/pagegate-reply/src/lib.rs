//! Finds the page, and the files that go with it, in a model's reply.
//!
//! `marks` finds all that may bound a block, `blocks` cuts the reply at those that do, `names`
//! says what a block is called, and `choice` makes files of the blocks, asking `versions` where
//! several could be one file.
//!
//! ```
//! let reply = "Here it is:\n```html\n<p>Hello</p>\n```\nEnjoy!";
//! let found = pagegate_reply::extract(reply).expect("it has one page");
//! assert_eq!(found.files[&found.entry], "<p>Hello</p>\n");
//! ```

mod blocks;
mod choice;
mod faults;
mod fence;
mod marks;
mod names;
mod reasoning;
mod versions;

use std::borrow::Cow;
use std::collections::BTreeMap;

use pagegate_syntax::Fault;

/// The files of a reply.
#[derive(Debug, PartialEq, Eq)]
pub struct Extracted<'a> {
    /// The name of the page.
    pub entry: String,
    /// By relative paths, none of which climbs or is hidden.
    pub files: BTreeMap<String, Cow<'a, str>>,
}

/// Fails, with places in `reply`, if it has no page or if several could be meant.
pub fn extract(reply: &str) -> Result<Extracted<'_>, Box<Fault>> {
    choice::choose(reply, blocks::read(reply))
}

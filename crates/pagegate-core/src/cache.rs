use pagegate_model::{FileCache, Memo};
use pagegate_syntax::Grammar;

use crate::consult::Consultation;

/// What the pages of one batch share, so that a script which many of them load is read, judged and
/// repaired once. Threads can share it. It grows with the distinct
/// scripts, so make a new one for each batch.
#[derive(Debug, Default)]
pub struct Cache {
    pub(crate) files: FileCache,
    /// By the digest of a script file's text. `None` if it took longer than a repair may.
    pub(crate) proposals: Memo<(u128, Grammar), Option<Consultation>>,
}

//! What the pages of one call share, so that a script which many of them load is read and judged
//! once.

use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use encoding_rs::Encoding;
use pagegate_contract::Level;
use pagegate_syntax::{Grammar, Judgement, SourceFile};
use rustc_hash::FxHashMap;

/// Past this, further files are read anew for each page, and judged anew if they are followed.
const MOST_KEPT_BYTES: u64 = 64 << 20;

/// Results by their key. Of the threads that ask for one, the first works it out and the rest wait.
#[derive(Debug)]
pub struct Memo<K, V>(Mutex<FxHashMap<K, Arc<OnceLock<V>>>>);

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub fn get_or(&self, key: K, work_out: impl FnOnce() -> V) -> V {
        let slot = self.slots().entry(key).or_default().clone();
        slot.get_or_init(work_out).clone()
    }

    pub fn forget(&self, key: &K) {
        self.slots().remove(key);
    }

    fn slots(&self) -> std::sync::MutexGuard<'_, FxHashMap<K, Arc<OnceLock<V>>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

/// The script files that have been read and judged. It never changes a verdict.
#[derive(Debug, Default)]
pub struct FileCache {
    /// By a file's version and the encoding that it was read in.
    texts: Memo<(u64, Option<&'static Encoding>), Option<SourceFile>>,
    kept_bytes: AtomicU64,
    /// By the digest of the text.
    judgements: Memo<(u128, Grammar, Level), Arc<Judgement>>,
}

impl FileCache {
    /// The file of this version, which `read` gives if it is not kept.
    pub(crate) fn text_or(
        &self,
        version: u64,
        encoding: Option<&'static Encoding>,
        read: impl FnOnce() -> Option<SourceFile>,
    ) -> Option<SourceFile> {
        let size = |file: &Option<SourceFile>| file.as_ref().map(|it| it.text().bytes().len());
        self.keep(&self.texts, (version, encoding), read, size)
    }

    pub(crate) fn judgement_or(
        &self,
        key: (u128, Grammar, Level),
        judge: impl FnOnce() -> Arc<Judgement>,
    ) -> Arc<Judgement> {
        self.keep(&self.judgements, key, judge, |judgement| {
            let program = judgement.result.as_ref().ok().and_then(|it| it.program.as_ref());
            Some(program.map_or(0, |program| program.bytes()))
        })
    }

    /// A value with no `size` is not kept.
    fn keep<K: Eq + Hash + Copy, V: Clone>(
        &self,
        memo: &Memo<K, V>,
        key: K,
        work_out: impl FnOnce() -> V,
        size: impl FnOnce(&V) -> Option<usize>,
    ) -> V {
        let mut is_kept = true;
        let value = memo.get_or(key, || {
            let value = work_out();
            is_kept = size(&value).map(|size| size as u64).is_some_and(|size| {
                size == 0
                    || self.kept_bytes.fetch_add(size, Ordering::Relaxed) + size <= MOST_KEPT_BYTES
            });
            value
        });
        if !is_kept {
            memo.forget(&key);
        }
        value
    }
}

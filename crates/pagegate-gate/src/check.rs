//! One verdict on a whole candidate, and the proof that it passed.

use std::path::Path;
use std::thread;

use pagegate_contract::{CheckReason, CheckResult, CheckStatus, Checker as CheckerName};
use pagegate_syntax::{Checker, SourceFile, Verdict};
use sha2::{Digest, Sha256};

use crate::load::{Loader, Snapshot};

/// From this many bytes on, hashing costs several times what starting a thread does.
const WORTH_A_THREAD: usize = 512 << 10;

/// A snapshot and the verdict on it. The fields are private so that the two belong together.
pub(crate) struct Checked {
    snapshot: Snapshot,
    verdict: Verdict,
    /// The candidate hash, if it was worked out ahead.
    hash: Option<String>,
}

/// A file of a candidate that passed a whole check. Only [`Checked::verified`] makes one, and the
/// commit takes nothing else.
pub(crate) struct Verified<'a> {
    real: &'a Path,
    bytes: &'a [u8],
}

impl Checked {
    pub(crate) fn run(loader: &mut Loader<'_>, checker: &mut Checker) -> Self {
        let snapshot = loader.snapshot();
        let verdict = checker.check(&snapshot.files);
        Self { snapshot, verdict, hash: None }
    }

    /// As [`run`](Self::run), for a check whose result is likely to be wanted. A large candidate
    /// is hashed on a second thread meanwhile, since that takes about as long as parsing it.
    pub(crate) fn run_and_hash(loader: &mut Loader<'_>, checker: &mut Checker) -> Self {
        let snapshot = loader.snapshot();
        let files = &snapshot.files;
        let bytes: usize = files.iter().map(|file| file.text().bytes().len()).sum();
        let (verdict, hash) = thread::scope(|scope| {
            let spawn =
                || thread::Builder::new().spawn_scoped(scope, || candidate_hash(files)).ok();
            let hashing = (bytes >= WORTH_A_THREAD).then(spawn).flatten();
            (checker.check(files), hashing.and_then(|thread| thread.join().ok()))
        });
        Self { snapshot, verdict, hash }
    }

    pub(crate) fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    pub(crate) fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    pub(crate) fn status(&self) -> CheckStatus {
        match self.verdict.status() {
            CheckStatus::Pass if !self.snapshot.problems.is_empty() => CheckStatus::Incomplete,
            status => status,
        }
    }

    pub(crate) fn diagnostic_count(&self) -> usize {
        self.verdict.faults.len() + self.verdict.limits.len() + self.snapshot.problems.len()
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.snapshot.files.iter().map(SourceFile::name).collect()
    }

    pub(crate) fn index_of(&self, real: &Path) -> Option<usize> {
        self.snapshot.paths.iter().position(|path| path == real)
    }

    /// The file at `real`, if the whole candidate passed.
    pub(crate) fn verified(&self, real: &Path) -> Option<Verified<'_>> {
        let index = self.index_of(real).filter(|_| self.status() == CheckStatus::Pass)?;
        let Snapshot { files, paths, .. } = &self.snapshot;
        Some(Verified { real: &paths[index], bytes: files[index].text().bytes() })
    }

    pub(crate) fn result(&self) -> CheckResult {
        let files = &self.snapshot.files;
        self.result_with(
            &self.verdict,
            files,
            self.hash.clone().unwrap_or_else(|| candidate_hash(files)),
        )
    }

    /// The result, with this check's `verdict` moved into another version of its `files`.
    pub(crate) fn result_in(&self, verdict: &Verdict, files: &[SourceFile]) -> CheckResult {
        self.result_with(verdict, files, candidate_hash(files))
    }

    fn result_with(
        &self,
        verdict: &Verdict,
        files: &[SourceFile],
        candidate_hash: String,
    ) -> CheckResult {
        let Snapshot { problems, not_inspected, .. } = &self.snapshot;
        let status = self.status();
        let reason = problems.first().map(|problem| problem.reason).or(verdict.reason());
        let mut diagnostics = verdict.diagnostics(files);
        diagnostics.extend(problems.iter().map(|problem| problem.diagnostic.clone()));
        CheckResult {
            checker: CheckerName::WebSyntax1,
            status,
            reason: reason.filter(|_| status == CheckStatus::Incomplete),
            candidate_hash,
            checked_files: files.iter().map(|file| file.name().to_owned()).collect(),
            diagnostics,
            not_inspected: not_inspected.clone(),
        }
    }
}

impl Verified<'_> {
    pub(crate) fn real(&self) -> &Path {
        self.real
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        self.bytes
    }
}

/// The result for a candidate of which no file was checked.
pub(crate) fn unchecked(status: CheckStatus, reason: CheckReason) -> CheckResult {
    CheckResult {
        checker: CheckerName::WebSyntax1,
        status,
        reason: Some(reason),
        candidate_hash: candidate_hash(&[]),
        checked_files: Vec::new(),
        diagnostics: Vec::new(),
        not_inspected: Vec::new(),
    }
}

/// `files` are in path order.
fn candidate_hash(files: &[SourceFile]) -> String {
    let mut hash = Sha256::new_with_prefix(format!("{}\0", CheckerName::WebSyntax1));
    for file in files {
        let bytes = file.text().bytes();
        hash.update(format!("file\0{}\0bytes\0{}\0", file.name(), bytes.len()));
        hash.update(bytes);
        hash.update("\0");
    }
    format!("sha256:{}", hex::encode(hash.finalize()))
}

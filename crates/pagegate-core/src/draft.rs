//! The one file that a delivery patches, and the way back from it to the file as it was read.

use std::path::PathBuf;

use pagegate_repair::Patch;
use pagegate_syntax::SourceFile;

use crate::check::Findings;
use crate::revision::Revision;
use crate::{AppliedPatch, Repair, Replacement, Verified};

pub(crate) struct Draft {
    pub(crate) real: PathBuf,
    original: SourceFile,
    latest: SourceFile,
    /// A digest of the text after each patch. Keeping the texts would cost a large page more, in
    /// fresh memory, than its patches do.
    passed_through: Vec<u128>,
    revision: Revision,
    patches: Vec<AppliedPatch>,
}

impl Draft {
    pub(crate) fn new(real: PathBuf, original: SourceFile) -> Self {
        let (latest, revision) = (original.clone(), Revision::default());
        Self { real, original, latest, passed_through: Vec::new(), revision, patches: Vec::new() }
    }

    pub(crate) fn add(&mut self, patch: &Patch, patched: SourceFile) {
        let (line, column) =
            self.original.text().position(self.original_offset(patch.edits[0].range.start));
        let characters = patch.characters;
        self.patches.push(AppliedPatch { rule: patch.rule, line, column, characters });
        self.revision.add(&patch.edits);
        self.passed_through.push(patched.text().digest());
        self.latest = patched;
    }

    pub(crate) fn original(&self) -> &SourceFile {
        &self.original
    }

    pub(crate) fn characters(&self) -> usize {
        self.patches.iter().map(|patch| patch.characters).sum()
    }

    pub(crate) fn has_been(&self, file: &SourceFile) -> bool {
        self.original.text().bytes() == file.text().bytes()
            || self.passed_through.contains(&file.text().digest())
    }

    pub(crate) fn original_offset(&self, staged_offset: usize) -> usize {
        self.revision.original_offset(staged_offset)
    }

    /// Moves findings in the draft, which is file `index`, into the original.
    pub(crate) fn move_to_original(&self, findings: &mut Findings, index: Option<usize>) {
        let Findings { errors, gaps, warnings, .. } = findings;
        for fault in errors.iter_mut().chain(gaps).chain(warnings) {
            *fault = fault.moved(|file, span| {
                (file, if Some(file) == index { self.revision.original_span(&span) } else { span })
            });
        }
    }

    /// Only for a draft with which the whole candidate has passed.
    pub(crate) fn verified(&self) -> Verified<'_> {
        let (original, repaired) = (self.original.text().bytes(), self.latest.text().bytes());
        Verified { real: &self.real, original, repaired }
    }

    pub(crate) fn to_repair(&self) -> Repair {
        let before = self.original().text();
        let after = self.latest.text();
        let replacements = self.revision.hunks().iter().map(|hunk| Replacement {
            start: before.position(hunk.original.start),
            end: before.position(hunk.original.end),
            text: after.as_str()[hunk.staged.clone()].to_owned(),
        });
        Repair {
            file: self.original().name().to_owned(),
            before: before.bytes().to_vec(),
            after: after.bytes().to_vec(),
            patches: self.patches.clone(),
            replacements: replacements.collect(),
        }
    }
}

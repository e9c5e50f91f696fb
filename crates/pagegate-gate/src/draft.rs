//! The one file that a delivery patches, and the way back from it to the file on disk.

use std::hash::BuildHasher;
use std::path::PathBuf;

use pagegate_repair::Patch;
use pagegate_syntax::{SourceFile, Verdict};
use rustc_hash::FxBuildHasher;

use crate::check::Checked;
use crate::revision::Revision;
use crate::{AppliedPatch, Repair, Replacement};

pub(crate) struct Draft {
    pub(crate) real: PathBuf,
    original: SourceFile,
    latest: SourceFile,
    /// A hash of the text after each patch. Keeping the texts would cost a large page more, in
    /// fresh memory, than its patches do.
    passed_through: Vec<u64>,
    revision: Revision,
    patches: Vec<AppliedPatch>,
}

impl Draft {
    pub(crate) fn new(real: PathBuf, original: SourceFile) -> Self {
        let (latest, revision) = (original.clone(), Revision::default());
        Self { real, original, latest, passed_through: Vec::new(), revision, patches: Vec::new() }
    }

    pub(crate) fn add(&mut self, patch: &Patch, patched: SourceFile) {
        let (line, column) = self.original_position(patch.edits[0].range.start);
        let characters = patch.characters();
        self.patches.push(AppliedPatch { rule: patch.rule, line, column, characters });
        self.revision.add(&patch.edits);
        self.passed_through.push(fingerprint(&patched));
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
            || self.passed_through.contains(&fingerprint(file))
    }

    pub(crate) fn original_position(&self, staged_offset: usize) -> (u32, u32) {
        self.original().text().position(self.revision.original_offset(staged_offset))
    }

    /// Moves a verdict on the draft into the original, which still has the patched faults too.
    pub(crate) fn move_to_original(&self, verdict: &mut Verdict, checked: &Checked) {
        let index = checked.index_of(&self.real);
        for fault in verdict.faults.iter_mut().chain(&mut verdict.limits) {
            let labels = fault.labels.iter_mut().map(|label| (label.file, &mut label.span));
            for (file, span) in labels.chain([(fault.file, &mut fault.span)]) {
                if Some(file) == index {
                    *span = self.revision.original_span(span);
                }
            }
        }
        if let Some(fault) = verdict.faults.first_mut() {
            let places = self.patches.iter().map(|it| format!("{}:{}", it.line, it.column));
            fault.hints.push(format!(
                "{} is also broken at {}; pagegate repairs that once the rest passes",
                self.original().name(),
                places.collect::<Vec<_>>().join(", ")
            ));
        }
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

fn fingerprint(file: &SourceFile) -> u64 {
    FxBuildHasher.hash_one(file.text().bytes())
}

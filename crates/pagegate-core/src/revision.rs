//! Relates places in a staged text to the original, through any number of patches.

use std::ops::Range;

use pagegate_syntax::Edit;

/// The ranges in which a staged text differs from the original: sorted, and never touching.
#[derive(Debug, Default)]
pub(crate) struct Revision(Vec<Hunk>);

#[derive(Debug)]
pub(crate) struct Hunk {
    pub(crate) original: Range<usize>,
    pub(crate) staged: Range<usize>,
}

impl Revision {
    pub(crate) fn hunks(&self) -> &[Hunk] {
        &self.0
    }

    /// Adds one patch, whose sorted edits are in the text as staged so far.
    pub(crate) fn add(&mut self, edits: &[Edit]) {
        // From the back, so that each edit leaves the offsets of those to come as they are.
        for Edit { range, text } in edits.iter().rev() {
            let first = self.0.partition_point(|hunk| hunk.staged.end < range.start);
            let after = self.0.partition_point(|hunk| hunk.staged.start <= range.end);
            let mut merged = Hunk { original: self.original_span(range), staged: range.clone() };
            for hunk in &self.0[first..after] {
                merged.original = union(&merged.original, &hunk.original);
                merged.staged = union(&merged.staged, &hunk.staged);
            }
            let shift = |offset: usize| offset + text.len() - range.len();
            merged.staged.end = shift(merged.staged.end);
            for hunk in &mut self.0[after..] {
                hunk.staged = shift(hunk.staged.start)..shift(hunk.staged.end);
            }
            self.0.splice(first..after, [merged]);
        }
    }

    /// Where a staged offset is in the original. New text counts as the start of what it replaced.
    pub(crate) fn original_offset(&self, offset: usize) -> usize {
        match self.0.iter().rfind(|hunk| hunk.staged.start <= offset) {
            None => offset,
            Some(hunk) if offset < hunk.staged.end => hunk.original.start,
            Some(hunk) => hunk.original.end + (offset - hunk.staged.end),
        }
    }

    pub(crate) fn original_span(&self, span: &Range<usize>) -> Range<usize> {
        self.original_offset(span.start)..self.original_offset(span.end)
    }
}

fn union(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.min(b.start)..a.end.max(b.end)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn hunks_rebuild_the_text_and_kept_characters_map_to_themselves(
            patches in vec(vec((0..6usize, 0..3usize, "[0-9]{0,3}"), 1..4), 1..8),
        ) {
            let original: String = ('a'..='z').collect();
            let (mut staged, mut revision) = (original.clone(), Revision::default());
            for patch in patches {
                let mut end = 0;
                let edits: Vec<_> = patch.into_iter().map(|(gap, length, text)| {
                    let start = (end + gap).min(staged.len());
                    end = (start + length).min(staged.len());
                    Edit { range: start..end, text }
                }).collect();
                staged = Edit::apply_all(&staged, &edits);
                revision.add(&edits);
            }

            let edits: Vec<_> = revision.hunks().iter().map(|hunk| {
                Edit { range: hunk.original.clone(), text: staged[hunk.staged.clone()].to_owned() }
            }).collect();
            prop_assert_eq!(&Edit::apply_all(&original, &edits), &staged);
            for (offset, letter) in staged.char_indices().filter(|it| it.1.is_alphabetic()) {
                prop_assert_eq!(Some(revision.original_offset(offset)), original.find(letter));
            }
        }
    }
}

//! Whatever the damage, a proposal is a well-formed patch or a refusal, and never a panic.

use pagegate_repair::{propose, rules};
use pagegate_syntax::SourceFile;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{IN_TIME, faults, page};

const PIECES: &[&str] = &[
    "",
    "'",
    "\"",
    "`",
    "\\",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "${",
    "\n",
    "\r",
    ",",
    "+",
    "/",
    "/*",
    "<",
    "é",
    "“",
    "’",
    "−",
    "&lt;",
    "</script>",
    "<\\/script>",
    "```",
    "<b>",
    "\\n",
    "&quot;",
    "//",
    " ",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_example_gets_a_patch_that_applies_or_a_refusal(
        example in select(rules().flat_map(|doc| doc.repairs.iter().map(|it| it.0).chain(doc.refuses.iter().map(|it| it.0))).collect::<Vec<_>>()),
        damage in prop::collection::vec((any::<Index>(), 0..3usize, select(PIECES)), 1..4),
        is_jsx: bool,
    ) {
        let mut text = example.to_owned();
        for (at, length, piece) in damage {
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            text.replace_range(start..text.ceil_char_boundary(start + length), piece);
        }
        let text = page(&text).replacen("<script>", if is_jsx { "<script type=text/babel>" } else { "<script>" }, 1);
        let file = SourceFile::page("index.html", text.clone().into());
        for fault in faults(&file) {
            let proposal = propose(&text, &fault, &IN_TIME);
            prop_assert!(proposal.readings.iter().all(|reading| text.is_char_boundary(reading.offset)));
            if let Ok(patch) = proposal.decision {
                prop_assert!(patch.edits.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
                prop_assert!(patch.characters > 0 && file.patched(&patch.edits).is_some());
            }
        }
    }
}

//! A hint, applied, clears its fault.

use pagegate_repair::recover;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::*;

const SCRIPT: &str = "const colors = ['red', \"it's\", 'blue'];
function pick(rows, limit) {
  const color = colors[Math.floor(Math.random() * colors.length)];
  for (const row of rows.filter((it) => it.size > limit)) {
    if (row.open && (row.size + 1) * 2 < limit) {
      show({ id: row.id, label: 'Row ' + row.id + ': ' + color }, [1, 2]);
    }
  }
  return `<b>${rows.length}</b>`;
}";

fn hinted(code: &str) -> Vec<(String, SourceFile)> {
    let file = SourceFile::page("index.html", page(code).into());
    let Some(fault) = faults(&file).into_iter().next() else { return Vec::new() };
    let text = file.text().as_str();
    let hints = recover(text, &fault, propose(text, &fault, &IN_TIME), &IN_TIME).hints.into_iter();
    hints
        .filter(|it| !it.edits.is_empty())
        .map(|it| (it.description, file.patched(&it.edits).unwrap()))
        .collect()
}

#[test]
fn a_lost_closer_is_not_put_where_it_would_split_a_name_from_its_member() {
    let hints = hinted(&SCRIPT.replace("length)];", "length);"));
    assert!(!hints.is_empty());
    for (hint, applied) in hints {
        assert!(!applied.text().as_str().contains("[Math]"), "{hint}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_hint_for_a_slip_leaves_a_script_that_compiles(
        at: Index,
        (removed, added) in select(&[(1, ""), (0, ")"), (0, "("), (0, "]"), (0, "}"), (0, "'"), (1, "\""), (0, ",")][..]),
    ) {
        let signs: Vec<_> = SCRIPT.match_indices(|it: char| it.is_ascii_punctuation()).collect();
        let (at, sign) = *at.get(&signs);
        // Any other sign that became a quote would be two slips.
        let removed = if added == "\"" && sign != "'" { 0 } else { removed };
        let code = format!("{}{added}{}", &SCRIPT[..at], &SCRIPT[at + removed..]);
        for (hint, applied) in hinted(&code) {
            prop_assert!(faults(&applied).is_empty(), "{hint}\n{code}");
        }
    }
}

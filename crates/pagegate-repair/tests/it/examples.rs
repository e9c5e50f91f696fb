//! The examples in the rules' manuals are true.

use pagegate_repair::rules;

use crate::{page, repair};

#[test]
fn each_rule_makes_its_repairs_in_one_patch() {
    let mut failures = Vec::new();
    for doc in rules() {
        for line_end in ["\n", "\r\n"] {
            for (broken, repaired) in doc.repairs {
                let outcome = repair(&page(broken).replace('\n', line_end));
                if outcome != Ok((page(repaired).replace('\n', line_end), vec![doc.rule])) {
                    failures.push(format!(
                        "{}: {broken:?} with {line_end:?} gave {outcome:?}",
                        doc.rule
                    ));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn each_refused_example_is_refused_for_its_reason() {
    let mut failures = Vec::new();
    for (broken, why, refusal) in rules().flat_map(|doc| doc.refuses) {
        let outcome = repair(&page(broken)).map_err(|proposal| proposal.decision.unwrap_err());
        if outcome != Err(*refusal) {
            failures.push(format!("{why:?} gave {outcome:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

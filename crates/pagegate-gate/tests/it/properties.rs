//! What holds for any page: generated scripts, with and without generated faults.

use pagegate_contract::{Action, CheckStatus, MAX_EDITED_CHARACTERS, MAX_PATCHES};
use pagegate_gate::Replacement;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::*;

/// Every name and string has this in it, so that any text of the page can be recognised.
const MARK: &str = "zq";

const NAMES: &str = "var zqList = [], zqOpen, zqShow = String, zqMake = String, zqClose = String;";

/// Each statement as it works, and as a model might break it.
const STATEMENTS: &[(&str, &str)] = &[
    ("const zq# = 'zq ready';", "const zq# = 'zq ready\";"),
    ("zqShow(\"<b class='zq#'>é</b>\");", "zqShow(\"<b class=\"zq#\">é</b>\");"),
    (
        "zqShow(\"<a id='zq' class='b' href='c' title='d' rel='e'>zq</a>\");",
        "zqShow(\"<a id=\"zq\" class=\"b\" href=\"c\" title=\"d\" rel=\"e\">zq</a>\");",
    ),
    ("zqList.push(zqMake(#));", "zqList.push(zqMake(#)));"),
    ("if (zqOpen) {\n  zqClose(#);\n}", "if (zqOpen {\n  zqClose(#);\n}"),
    ("const zq# = 2 - 1;", "const zq# = 2 − 1;"),
];

/// A page whose statements are each broken with the chance `faulty`.
fn page(faulty: f64) -> impl Strategy<Value = String> {
    let statement = (select(STATEMENTS), prop::bool::weighted(faulty), prop::bool::weighted(0.2));
    (vec(statement, 1..16), select(&["\n", "\r\n"][..])).prop_map(|(statements, line_end)| {
        let mut page = format!("<!doctype html>\n<title>{MARK} 😀</title>\n<script>\n{NAMES}\n");
        for (number, ((working, broken), is_broken, ends_script)) in
            statements.into_iter().enumerate()
        {
            page += &if is_broken { broken } else { working }.replace('#', &number.to_string());
            page += if ends_script { "\n</script>\n<script>\n" } else { "\n" };
        }
        (page + "</script>\n").replace('\n', line_end)
    })
}

/// Pages with known kinds of fault, some with a further character lost or added anywhere.
fn damaged_page() -> impl Strategy<Value = String> {
    let slip = (any::<Index>(), select(&["", "\"", "'", "`", "(", "}", "\\", "\n"][..]));
    let page = prop_oneof![page(0.2), page(0.8)];
    (page, prop::option::weighted(0.4, slip)).prop_map(|(mut page, slip)| {
        if let Some((index, text)) = slip {
            let at = page.floor_char_boundary(index.index(page.len()));
            let end = if text.is_empty() { page.ceil_char_boundary(at + 1) } else { at };
            page.replace_range(at..end, text);
        }
        page
    })
}

/// Applies replacements by their lines and columns, with none of the gate's own code.
fn replace(page: &str, replacements: &[Replacement]) -> String {
    let units: Vec<u16> = page.encode_utf16().collect();
    let ends_line =
        |at: &usize| units[*at] == 10 || (units[*at] == 13 && units.get(at + 1) != Some(&10));
    let starts: Vec<_> =
        [0].into_iter().chain((0..units.len()).filter(ends_line).map(|at| at + 1)).collect();
    let offset = |(line, column): (u32, u32)| starts[line as usize - 1] + column as usize - 1;
    let mut result = units.clone();
    for it in replacements.iter().rev() {
        result.splice(offset(it.start)..offset(it.end), it.text.encode_utf16());
    }
    String::from_utf16(&result).unwrap()
}

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_page_is_either_repaired_within_bounds_or_left_as_it_was(page in damaged_page()) {
        let project = Project::with(&[("index.html", &page)]);
        let report = gate().fix(&project.index());
        let on_disk = project.read("index.html");
        prop_assert!(summary(&report).staged_patch_count <= MAX_PATCHES);
        prop_assert_eq!(project.names(), ["index.html"]);

        let passes_now = gate().check(&project.index()).validation.result.status == CheckStatus::Pass;
        prop_assert_eq!(summary(&report).action == Action::Allow, passes_now);
        match report.repair() {
            None => prop_assert_eq!(&on_disk, &page),
            Some(repair) => {
                prop_assert!(passes_now);
                prop_assert_eq!(repair.patches.len() as u32, summary(&report).committed_patch_count);
                prop_assert!(strsim::levenshtein(&page, &on_disk) <= MAX_EDITED_CHARACTERS);
                prop_assert_eq!(&replace(&page, &repair.replacements), &on_disk);
            }
        }

        let again = gate().fix(&project.index());
        prop_assert_eq!((again.repair(), project.read("index.html")), (None, on_disk));
    }

    #[test]
    fn a_working_page_is_never_changed(page in page(0.0)) {
        let project = Project::with(&[("index.html", &page)]);
        let report = gate().fix(&project.index());
        prop_assert_eq!((summary(&report).action, summary(&report).staged_patch_count), (Action::Allow, 0));
        prop_assert_eq!(project.read("index.html"), page);
    }

    #[test]
    fn an_edit_or_a_timeout_at_any_moment_of_staging_is_never_overwritten(
        page in page(0.3),
        moment in 1..6u32,
        times_out in any::<bool>(),
    ) {
        let project = Project::with(&[("index.html", &page)]);
        let (path, edited) = (project.path("index.html"), format!("{page}<p>edited"));
        let expected = if times_out { page.clone() } else { edited.clone() };
        let report = gate_on(move |reading| {
            if reading == moment && !times_out {
                fs::write(&path, &edited).unwrap();
            }
            Duration::from_secs(if reading > moment && times_out { 2 } else { 0 })
        })
        .fix(&project.index());
        prop_assert_eq!(summary(&report).committed_patch_count, 0);
        if summary(&report).staged_patch_count > 0 {
            prop_assert_eq!(project.read("index.html"), expected);
        }
    }

    #[test]
    fn the_summary_holds_no_text_of_the_page(page in damaged_page()) {
        let validation = gate().fix(&Candidate::in_memory("zq.html", page)).validation;
        let summary = (validation.finalization, validation.metrics, validation.repair_state);
        let wire = serde_json::to_string(&summary).unwrap();
        prop_assert!(!wire.contains(MARK) && !wire.contains("sha256"), "{}", wire);
    }

    #[test]
    fn a_preview_foretells_the_fix(page in damaged_page()) {
        let (preview, fix) = (gate().preview(&in_memory(&page)), gate().fix(&in_memory(&page)));
        prop_assert_eq!((preview.repair(), preview.obstacle()), (fix.repair(), fix.obstacle()));
    }
}

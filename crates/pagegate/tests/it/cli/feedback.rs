//! The text for a model.

use super::*;

#[test]
fn the_format_prints_what_json_holds_and_nothing_for_a_sound_page() {
    let folder = Folder::with(&[("a.html", BROKEN), ("b.html", FIXABLE), ("c.html", WORKING)]);
    for page in ["a.html", "b.html"] {
        let run = folder.run(&format!("check {page} --format feedback"));
        let line = folder.run(&format!("check {page} --format json")).json_lines().remove(0);
        assert_eq!((run.code, run.stdout.trim_end()), (1, line["feedback"].as_str().unwrap()));
        assert!(!run.stdout.contains("pagegate"), "{run:?}");
    }
    assert_eq!(folder.run("check c.html --format feedback").stdout, "");
    assert_eq!(
        folder
            .run("fix b.html c.html --format json")
            .json_lines()
            .iter()
            .filter(|it| it.get("feedback").is_some())
            .count(),
        0
    );
}

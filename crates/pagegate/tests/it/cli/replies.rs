//! `--reply` and `--out`.

use super::*;

fn fenced(page: &str) -> String {
    format!("<think>\nA page, then.\n</think>\nHere it is:\n\n```html\n{page}```\nEnjoy!\n")
}

const TWO_FILES: &str = "`index.html`\n```html\n<script src=\"js/app.js\"></script>\n```\n\
    `js/app.js`\n```js\nconst state = 'ready\";\n```\n";

#[test]
fn a_fault_has_its_place_in_the_extracted_file() {
    let site = Folder::with(&[("a.md", &fenced(BROKEN)), ("b.txt", "I cannot help with that.")]);
    let run = site.run("check --reply --format concise");
    let lines: Vec<_> = run.stdout.lines().collect();
    assert!(run.code == 1 && lines[0].starts_with("a.md/index.html:2:23: JS_"), "{run:?}");
    assert!(lines[1].starts_with("b.txt/reply:1:1: HTML_NO_PAGE_IN_REPLY"), "{run:?}");
}

#[test]
fn fix_prints_the_page_of_a_reply_on_standard_input_and_never_changes_a_reply() {
    let site = Folder::with(&[("a.md", &fenced(FIXABLE))]);
    let fix = |reply: &str| site.run_on("fix --reply -", reply);
    for (reply, code, page) in
        [(&*fenced(FIXABLE), 0, WORKING), (&fenced(BROKEN), 1, BROKEN), ("No.", 1, "")]
    {
        let run = fix(reply);
        assert_eq!((run.code, &*run.stdout), (code, page));
    }
    assert!(fix(TWO_FILES).stderr.contains("also has js/app.js"));
    assert!(site.run("fix --reply a.md").stderr.contains("--out DIR"));
    assert_eq!(site.read("a.md"), fenced(FIXABLE));
}

#[test]
fn out_gets_the_files_of_each_reply_that_can_be_delivered() {
    let site = Folder::with(&[("in/x/a.md", TWO_FILES), ("in/b.md", &fenced(BROKEN))]);
    assert_eq!(site.run("fix --reply in/x/a.md --out one").code, 0);
    assert_eq!(site.read("one/js/app.js"), "const state = 'ready';\n");
    assert_eq!(site.run("check one").code, 0);

    assert_eq!(site.run("fix --reply in --out all").code, 1);
    assert!(site.path("all/x/a/index.html").exists() && !site.path("all/b").exists());
}

#[test]
fn out_follows_no_link_that_a_reply_names() {
    let site = Folder::with(&[("a.md", TWO_FILES), ("secret/app.js", "mine"), ("out/x", "")]);
    std::os::unix::fs::symlink("../secret", site.path("out/js")).unwrap();
    let run = site.run("fix --reply a.md --out out");
    assert!(run.code == 2 && run.stderr.contains("symbolic link"), "{run:?}");
    assert_eq!(site.read("secret/app.js"), "mine");
}

#[test]
fn no_setting_delivers_a_reply_without_a_page() {
    let site =
        Folder::with(&[("pagegate.toml", "on_broken = 'warn'\nlimits.max_total_bytes = 99")]);
    assert_eq!(site.run_on("fix --reply -", "No.").code, 1);
    let long = site.run_on("fix --reply -", &fenced(&WORKING.repeat(3)));
    assert!(long.code == 1 && long.stderr.contains("limits.max_total_bytes"), "{long:?}");
}

#[test]
fn wrong_use_is_named() {
    let site =
        Folder::with(&[("a.md", ""), ("a.txt", ""), ("none/a.css", ""), ("a.html", WORKING)]);
    for (arguments, cause) in [
        ("fix a.html --out out", "--reply"),
        ("fix --reply a.md a.txt --out out", "two inputs"),
        ("check --reply a.md --format sarif", "on disk"),
        ("check --reply none", "nothing to check"),
        ("check --reply gone.md", "gone.md"),
        ("check --by model", "folder level"),
    ] {
        let run = site.run(arguments);
        assert!(run.code == 2 && run.stderr.contains(cause), "{arguments}: {run:?}");
    }
}

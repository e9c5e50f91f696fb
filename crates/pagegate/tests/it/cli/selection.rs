//! Which pages are checked, in what order and with what settings.

use super::*;

fn files(site: &Folder, arguments: &str) -> Vec<String> {
    site.run(format!("check --format json {arguments}").trim_end()).files()
}

fn site_of(names: &[&str]) -> Folder {
    Folder::with(&names.iter().map(|name| (*name, WORKING)).collect::<Vec<_>>())
}

#[test]
fn a_folder_gives_its_pages_in_path_order() {
    let site =
        site_of(&["b/z.HTM", "c.html", "a.html", "a.js", ".cache/x.html", "node_modules/y.html"]);
    site.shell("ln -s a.html link.html && ln -s . loop && mkfifo pipe.html");
    assert_eq!(files(&site, ""), ["a.html", "b/z.HTM", "c.html", "link.html"]);
    assert_eq!(files(&site, "c.html b ./c.html b/z.HTM"), ["c.html", "b/z.HTM"]);
}

#[test]
fn the_order_holds_over_many_pages() {
    let names: Vec<_> = (0..600).map(|n| format!("{}/{n:03}.html", n / 100)).collect();
    let site = site_of(&names.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(files(&site, ""), names);
}

#[test]
fn ignore_files_count_unless_a_page_is_named_or_they_are_turned_off() {
    let site = site_of(&["a.html", "dist/b.html", "c.html", "d.html"]);
    site.write(".gitignore", "dist/\n");
    site.write(".ignore", "c.html\r\n");
    site.write(".pagegateignore", "d.*");
    assert_eq!(files(&site, ""), ["a.html"]);
    assert_eq!(files(&site, "dist c.html"), ["dist/b.html", "c.html"]);
    assert_eq!(files(&site, "--no-ignore").len(), 4);
}

#[test]
fn a_gitignore_above_a_repository_hides_nothing_in_it() {
    let site =
        Folder::with(&[(".gitignore", "*"), ("repo/.git/HEAD", ""), ("repo/a.html", WORKING)]);
    assert_eq!(files(&site, "repo"), ["repo/a.html"]);
}

#[test]
fn exclusions_apply_to_named_pages_only_when_forced() {
    let site = site_of(&["a.html", "views/b.html", "old/c.html"]);
    site.write("pagegate.toml", "exclude = [\"views/\"]");
    assert_eq!(files(&site, "--exclude old/"), ["a.html"]);
    assert_eq!(files(&site, "views/b.html"), ["views/b.html"]);
    assert!(files(&site, "views/b.html old/c.html --exclude c.* --force-exclude").is_empty());
}

#[test]
fn nothing_in_an_excluded_folder_is_read() {
    let site = site_of(&["a.html", "vendor/lib/b.html"]);
    site.write("vendor/lib/pagegate.toml", "not TOML");
    assert_eq!(site.run("check").code, 2);
    assert_eq!(files(&site, "--exclude /vendor/"), ["a.html"]);
    site.write("pagegate.toml", "exclude = [\"vendor/\"]");
    assert_eq!(files(&site, ""), ["a.html"]);
}

#[test]
fn each_page_has_the_settings_nearest_to_it() {
    let site = site_of(&["here/a.html", "here/large/b.html", "there/c.html"]);
    site.write("here/pagegate.toml", "limits.max_file_bytes = 1");
    site.write("here/large/pagegate.toml", "");
    let run = site.shell("cd here && pagegate check --format json . ../there");
    let statuses: Vec<_> = run.json_lines().iter().map(|line| line["status"].clone()).collect();
    assert_eq!(statuses, ["incomplete", "pass", "incomplete"]);
    assert_eq!(site.run("check --config here/large/pagegate.toml").code, 0);
}

#[test]
fn what_was_not_looked_at_is_said() {
    let site = Folder::with(&[("empty/.keep", ""), ("a.html", "<script src=gone.js></script>")]);
    for (arguments, note) in [
        ("check empty", "No pages found"),
        ("check a.html --level syntax", "`gone.js` was not inspected"),
    ] {
        let run = site.run(arguments);
        assert!(run.code == 0 && run.stdout.contains(note), "{run:?}");
        assert_eq!(site.run(&format!("{arguments} --quiet")).stdout, "");
    }
}

#[test]
fn a_named_script_is_checked_and_any_other_file_is_said_not_to_be() {
    let folder = Folder::with(&[("a.ts", "let a: A = 'b\";\n"), ("b.js", "("), ("notes.md", "(")]);
    assert_eq!(folder.run("check b.js").code, 1);
    assert_eq!((folder.run("fix a.ts").code, &*folder.read("a.ts")), (0, "let a: A = 'b';\n"));
    for format in ["text", "concise", "github", "sarif"] {
        let run = folder.run(&format!("check --quiet --format {format} notes.md"));
        assert!(run.stderr.contains("notes.md was skipped, not checked"), "{run:?}");
    }
}

#[test]
fn templates_and_virtual_environments_are_passed_over_in_silence() {
    let folder = Folder::with(&[
        ("page.html", "{% load static %}<script>go('{% url 'a' %}');</script>"),
        ("env/pyvenv.cfg", ""),
        ("env/lib/a.html", BROKEN),
    ]);
    let run = folder.run("fix");
    assert_eq!((run.code, &*run.stdout, &*run.stderr), (0, "Checked 1 page: 1 skipped.\n", ""));
}

//! Standard input, diffs, pipes and colour.

use super::*;

#[test]
fn fix_is_a_filter_that_never_loses_the_page() {
    let site = Folder::with(&[("pagegate.toml", "limits.max_file_bytes = 100")]);
    let too_large = FIXABLE.repeat(10_000);
    for (page, code, expected) in [
        (WORKING, 0, WORKING),
        (FIXABLE, 0, WORKING),
        (BROKEN, 1, BROKEN),
        (&too_large, 1, &too_large),
    ] {
        let run = site.run_on("fix -", page);
        assert_eq!((run.code, &*run.stdout), (code, expected));
        assert!(run.stderr.contains("Checked 1 page"));
    }
}

#[test]
fn standard_input_can_stand_for_a_file() {
    let site = Folder::with(&[("sub/app.js", "let a = ;"), ("sub/page.html", WORKING)]);
    let page = "<script src=app.js></script>";
    assert_eq!(site.run_on("check - --format json", page).files(), ["-"]);
    let run = site.run_on("check - --stdin-filename sub/page.html --format concise", page);
    assert!(run.code == 1 && run.stdout.starts_with("sub/app.js:1:9: "), "{run:?}");
}

#[test]
fn a_diff_writes_nothing_and_fails_while_the_page_is_broken() {
    let site = Folder::with(&[("a.html", FIXABLE), ("b.html", WORKING)]);
    let run = site.run("fix --diff");
    let diff = "--- a/a.html\n+++ b/a.html\n@@ -1,3 +1,3 @@\n <script>\n-const state = 'ready\";\n\
                +const state = 'ready';\n </script>\n";
    assert_eq!((run.code, &*run.stdout, &*site.read("a.html")), (1, diff, FIXABLE));
    assert_eq!(site.run("fix --diff b.html").code, 0);
    let line = site.run("fix --diff --format json a.html").stdout;
    assert_eq!(serde_json::from_str::<Value>(&line).unwrap()["safeRepair"]["diff"], diff);
}

#[test]
fn a_closed_pipe_changes_neither_the_verdict_nor_the_work() {
    let site = Folder::with(&[]);
    (0..300).for_each(|n| site.write(&format!("{n:03}.html"), FIXABLE));
    let closed = |arguments: &str| {
        let (_, writer) = std::io::pipe().unwrap();
        let mut command = site.command(PAGEGATE);
        command.args(arguments.split(' ')).stdout(writer.try_clone().unwrap()).stderr(writer);
        command.status().unwrap().code().unwrap()
    };
    let failing = ["check", "check --format json", "check --format sarif", "fix --diff"];
    assert_eq!(failing.map(closed), [1; 4]);
    assert_eq!(["completions bash", "fix", "check", "check nowhere"].map(closed), [0, 0, 0, 2]);
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_a_failure() {
    let run = Folder::with(&[("a.html", WORKING)]).shell("pagegate fix - < a.html > /dev/full");
    assert!(run.code == 2 && run.stderr.contains("No space left"), "{run:?}");
}

#[test]
fn colour_is_off_in_a_pipe_unless_it_is_asked_for() {
    let site = Folder::with(&[("a.html", FIXABLE)]);
    for (script, is_coloured) in [
        ("pagegate check", false),
        ("pagegate check --color always", true),
        ("pagegate fix --diff --color always", true),
        ("CLICOLOR_FORCE=1 pagegate check", true),
        ("CLICOLOR_FORCE=1 pagegate check --color never", false),
        ("CLICOLOR_FORCE=1 NO_COLOR=1 pagegate check", false),
        ("pagegate check --color always --format json", false),
    ] {
        assert_eq!(site.shell(script).stdout.contains('\x1b'), is_coloured, "{script}");
    }
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(
            Folder::with(&[])
                .run(&format!("completions {shell}"))
                .stdout
                .contains("stdin-filename")
        );
    }
}

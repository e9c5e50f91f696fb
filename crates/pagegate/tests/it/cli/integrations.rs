//! pagegate under other people's programs.

use super::*;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

#[test]
#[ignore = "needs git"]
fn git_applies_a_diff_to_the_same_bytes_as_a_fix() {
    let latin =
        [b"<meta charset=latin1>\xe9\r", FIXABLE.replace('\n', "\r\n").trim_end().as_bytes()]
            .concat();
    let [patched, fixed] = ["pagegate fix --diff | git apply", "pagegate fix"].map(|script| {
        let loads = "<script src=app.js></script>";
        let site = Folder::with(&[("a.html", loads), ("b.html", loads), ("app.js", "f('a\");")]);
        site.write("sub/my page.html", &latin);
        let run = site.shell(script);
        assert_eq!(run.code, 0, "{run:?}");
        ["app.js", "sub/my page.html"].map(|name| fs::read(site.path(name)).unwrap())
    });
    assert!(patched == fixed && fixed[1] != latin);
}

#[test]
#[ignore = "needs check-jsonschema"]
fn sarif_is_valid_against_the_oasis_schema() {
    let twice = "<script>let a;</script><script>let a; {}</script>";
    let site = Folder::with(&[
        ("in/ü #1.html", FIXABLE),
        ("in/b.html", twice),
        ("out.html", BROKEN),
        ("ok/a.html", WORKING),
    ]);
    // This crate ships the schema, and `cargo info` unpacks a crate without building it.
    let validate = |log: &str| {
        site.shell(&format!(
            "cargo info --quiet serde-sarif@0.8.0 >/dev/null && {log} >log.json; \
             set -- \"${{CARGO_HOME:-$HOME/.cargo}}\"/registry/src/*/serde-sarif-0.8.0/src/schema.json; \
             check-jsonschema --regex-variant python --schemafile \"$1\" log.json"
        ))
    };
    for log in [
        "(cd in; pagegate check --format sarif . ../out.html gone.html)",
        "pagegate check --format sarif ok",
    ] {
        let run = validate(log);
        assert_eq!(run.code, 0, "{run:?}");
    }
    let spoilt = validate("pagegate check --format sarif | sed s/deletedRegion/region/");
    assert!(spoilt.stdout.contains("'deletedRegion' is a required property"), "{spoilt:?}");
}

#[test]
#[ignore = "needs pre-commit and git"]
fn pre_commit_runs_both_hooks() {
    let hooks = fs::read_to_string(format!("{REPOSITORY}/.pre-commit-hooks.yaml")).unwrap();
    let site = Folder::with(&[
        ("hooks/.pre-commit-hooks.yaml", &hooks),
        ("site/PAGE.HTML", FIXABLE),
        ("site/views/form.html", BROKEN),
        ("site/pagegate.toml", "exclude = [\"views/\"]"),
    ]);
    let setup = site.shell(
        "for folder in hooks site; do (cd $folder; git init -q; git add .; \
         git -c user.name=test -c user.email=test@example.test -c commit.gpgsign=false commit -qm.) done",
    );
    assert_eq!(setup.code, 0, "{setup:?}");
    let hook = |id: &str| {
        site.shell(&format!(
            "cd site; PRE_COMMIT_HOME=../home pre-commit try-repo ../hooks {id} --all-files"
        ))
    };

    let checked = hook("pagegate");
    assert!(checked.code == 1 && checked.stdout.contains("PAGE.HTML:2:"), "{checked:?}");
    assert!(hook("pagegate-fix").stdout.contains("files were modified by this hook"));
    assert_eq!((hook("pagegate").code, &*site.read("site/PAGE.HTML")), (0, WORKING));
}

#[test]
#[ignore = "needs bash"]
fn the_action_annotates_and_writes_sarif_even_when_it_fails() {
    let site = Folder::with(&[
        ("my site/a.html", BROKEN),
        ("$(touch x).html", WORKING),
        ("other.html", BROKEN),
    ]);
    let action = |paths: &str| {
        let mut command = site.command("bash");
        command.arg(format!("{REPOSITORY}/action/check.sh"));
        command.envs([("INPUT_PATHS", paths), ("INPUT_CONFIG", ""), ("INPUT_SARIF_FILE", "log")]);
        Run::of(command, "")
    };
    let run = action("my site\n\n$(touch x).html\n");
    assert!(run.code == 1 && run.stdout.contains("file=my site/a.html,"), "{run:?}");
    assert!(run.stdout.ends_with("Checked 2 pages: 1 passed, 1 broken.\n"), "{run:?}");
    assert!(site.read("log").contains("my%20site/a.html"));
    assert_eq!(action("$(touch x).html").code, 0);
}

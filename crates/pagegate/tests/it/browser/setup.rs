//! Finding and starting the browser. These need none.

use super::*;

#[test]
fn without_a_browser_the_page_is_not_passed_and_not_repaired() {
    let project = Project::new("program = 'no-such-browser'");
    let broken = page("const state = 'ready\";");
    project.write("a.html", page(""));
    project.write("b.html", &broken);
    let [working, repairable] = project.results("fix").try_into().unwrap();
    assert_eq!(
        [&working["status"], &working["finalization"]["reason"]],
        ["incomplete", "check_incomplete"]
    );
    let said = findings(&working).remove(0);
    assert!(said.contains("no-such-browser") && said.contains("apt install chromium"), "{said}");
    assert_eq!(repairable["finalization"]["reason"], "verification_failed");
    assert_eq!(read(project.path("b.html")), broken);
}

#[test]
fn no_browser_starts_at_another_level_or_for_a_page_that_has_failed() {
    let project = Project::with(&[("a.html", &page(THROWS)), ("b.html", &page("const total = ;"))]);
    let started = project.path("../started");
    let program = project.write_program(
        "../browser",
        &format!("touch '{}'; echo 'no libnss3' >&2", started.display()),
    );
    let check =
        |arguments| results_of(project.command(arguments).env("CHROME_PATH", &program)).remove(0);
    assert_eq!(check("check a.html --level load")["outcome"], "clean");
    assert_eq!(codes(&check("check b.html")), ["JS_UNEXPECTED_TOKEN"]);
    assert!(!started.exists());

    assert!(findings(&check("check a.html"))[0].ends_with("did not start: no libnss3"));
    assert_eq!(file_names(&project.temporary()), [""; 0]);
}

#[test]
fn a_config_that_came_with_the_pages_cannot_start_a_program_that_did() {
    for program in ["./browser", "../browser"] {
        let project = Project::new(&format!("program = '{program}'"));
        project.write("index.html", page(""));
        project.write_program(program, &format!("touch '{}'", project.path("started").display()));
        let refused = project.command("check").output().unwrap();
        assert!(String::from_utf8_lossy(&refused.stderr).contains("--config"));
        assert!(refused.status.code() == Some(2) && !project.path("started").exists());

        project.results("check --config pagegate.toml");
        assert!(project.path("started").exists());
    }
}

#[test]
fn wrong_settings_are_named() {
    for (lines, arguments, cause) in [
        ("sandbox = false", "check", "unknown field `sandbox`"),
        ("settle = 'soon'", "check", "line 6"),
        ("", "check --level load --screenshot shots", "--screenshot needs --level browser"),
        ("cdns = ['*.example']", "check", "`browser.cdns` has \"*.example\""),
    ] {
        let project = Project::new(lines);
        project.write("index.html", page(""));
        let output = project.command(arguments).output().unwrap();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(!output.status.success() && said.contains(cause), "{said}");
    }
}

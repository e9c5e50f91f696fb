//! `pagegate.toml`, as people write and save it.

use std::fs;

use super::{harness::*, run_command::run};

#[test]
fn it_is_found_from_a_folder_below_however_it_was_saved() {
    let config = "on_broken = \"warn\"\n\n[agents.mine]\ncommand = [\"./agent\", \"-c\", \"{prompt}\"]\ntimeout = 600\n";
    for saved in [config.to_owned(), format!("\u{feff}{}", config.replace('\n', "\r\n"))] {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().join("a/b");
        fs::create_dir_all(&folder).unwrap();
        fs::write(home.path().join("pagegate.toml"), saved).unwrap();
        std::os::unix::fs::symlink("/bin/sh", home.path().join("agent")).unwrap();

        let (code, result, progress) = run(&folder, &["-m", &write("index.html", HOPELESS)]);

        assert_eq!(code, 0, "{progress}");
        assert!(
            result.ends_with("delivered index.html with a warning (no_safe_fix)\n"),
            "{result}"
        );
    }
}

#[test]
fn a_fault_is_named_and_nothing_runs() {
    let folder = tempfile::tempdir().unwrap();
    for (config, words) in [
        (&b"on_borken = 'warn'"[..], &["line 1", "on_borken", "on_broken"][..]),
        (b"on_broken = 'maybe'", &["maybe", "warn"]),
        (b"\r\n[limits]\r\nmax_file = 1", &["line 3", "max_file`", "max_files"]),
        (b"[limits]\nmax_files = -1", &["limits.max_files"]),
        (b"[agents.a]\ncomand = ['x']", &["comand", "agents.a"]),
        (b"[agents.a]\ncommand = 'x --yes'", &["agents.a.command", "sequence"]),
        (b"[agents.a]\ncommand = ['x']\ntimeout = 'soon'", &["line 3", "agents.a.timeout"]),
        (b"[agents.a]\nenv = { KEY = 'hush' }", &["agents.a", "needs a command"]),
        (b"[agents.a]\nenv = { KEY = 'hush }", &["line 2"]),
        (b"default_agent = 'nobody'", &["nobody"]),
        (b"[run]\ngrace = 1.5", &["run.grace", "duration"]),
        (b"[daemon]\nmax_parallel_runs = 0", &["max_parallel_runs"]),
        (b"[telemetry]\nmetric = false", &["metric`"]),
        (b"exclude = ['a{b']", &["exclude"]),
        (b"\xff\xfea\0=\x001\0", &["UTF-8"]),
    ] {
        fs::write(folder.path().join("pagegate.toml"), config).unwrap();
        let (code, _, error) = run(folder.path(), &["--", "touch", "ran"]);
        assert_eq!(code, 2, "{}", config.escape_ascii());
        assert!(words.iter().chain(&["pagegate.toml"]).all(|word| error.contains(word)), "{error}");
        assert!(!error.contains("hush"), "{error}");
    }
    assert_eq!(file_names(folder.path()), ["pagegate.toml"]);
}

#[test]
fn the_daemon_takes_no_config_from_a_project() {
    let home = home_with("");
    let project = home.path().join("data/projects/p");
    fs::create_dir_all(&project).unwrap();
    fs::write(project.join("pagegate.toml"), "[agents.planted]\ncommand = ['true']").unwrap();
    let arguments = ["serve", "--data-dir", "../..", "--port", "0"];
    let output = isolated(PAGEGATE, &project).args(arguments).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("where agents write"));
}

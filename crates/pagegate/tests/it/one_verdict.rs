//! One set of projects, through every interface.

use std::{fs, path::Path};

use pagegate_gate::{Candidate, Gate};
use serde_json::{Value, json};

use crate::daemon::harness::{Daemon, GOOD, HOPELESS, PAGEGATE, REPAIRABLE, isolated};

const CLASSIC: &str = "<script src=app.js></script><script>let total = 1;</script>";
const MODULE: &str = "<script type=module src=/src/main.js></script>";
const VITE: &str = r#"{"devDependencies":{"vite":"8"}}"#;
const JINJA: &str = "{% block a %}<script>go('{{ url_for('a') }}');</script>{% endblock %}";

type Files = &'static [(&'static str, &'static str)];

/// The files, and the outcome of a fix with the file that it blames or repairs.
#[rustfmt::skip]
const PROJECTS: &[(Files, &str)] = &[
    (&[("index.html", GOOD)], "clean"),
    (&[("index.html", REPAIRABLE)], "repaired index.html"),
    (&[("index.html", HOPELESS)], "blocked index.html"),
    (&[("index.html", JINJA)], "skipped"),
    (&[("index.html", CLASSIC), ("app.js", "let a = 'b\";\n")], "repaired app.js"),
    (&[("index.html", CLASSIC), ("app.js", "let total;")], "blocked index.html"),
    (&[("index.html", MODULE), ("src/main.js", "import './a.js';"), ("src/a.js", "export * from './main.js'; (")], "blocked src/a.js"),
    (&[("index.html", MODULE), ("package.json", VITE), ("src/main.js", "import './A';"), ("src/A.tsx", "<a>{b!}</a>")], "clean"),
    (&[("index.html", MODULE), ("package.json", VITE), ("src/main.js", "import './A';"), ("src/A.tsx", "<a></b>")], "blocked src/A.tsx"),
    (&[("index.html", GOOD), ("clip.ts", "G@\0\x10("), ("venv/lib/a.js", "("), ("tools/a.js", "(")], "clean"),
];

fn put(folder: &Path, files: Files) {
    for (name, text) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), text).unwrap();
    }
}

/// The verdict in a result, and in what has become of the files.
fn verdict(result: &Value, folder: &Path, files: Files) -> String {
    let changed =
        files.iter().find(|(name, text)| fs::read_to_string(folder.join(name)).unwrap() != *text);
    let offered = result["safeRepair"]["file"].as_str();
    let file =
        changed.map(|(name, _)| *name).or(offered).or(result["diagnostics"][0]["file"].as_str());
    format!("{} {}", result["outcome"].as_str().unwrap(), file.unwrap_or_default())
        .trim()
        .to_owned()
}

fn pagegate(folder: &Path, arguments: &[&str], input: &str) -> Value {
    let mut command = isolated(PAGEGATE, folder.parent().unwrap());
    command.current_dir(folder).args(arguments);
    let output = assert_cmd::Command::from_std(command).write_stdin(input).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap_or_default()
}

/// A hook has no result to show, so this makes one of what it says when the agent stops.
fn hook(folder: &Path, files: Files) -> Value {
    let send = |event| {
        let payload = json!({"hook_event_name": event, "session_id": "one", "cwd": folder});
        pagegate(folder, &["hook", "claude"], &payload.to_string())
    };
    send("SessionStart");
    put(folder, files);
    let reply = send("Stop");
    match reply["reason"].as_str().and_then(|it| it.lines().nth(3)?.split(':').next()) {
        Some(file) => json!({"outcome": "blocked", "diagnostics": [{"file": file}]}),
        None => json!({"outcome": if reply.is_null() { "silent" } else { "repaired" }}),
    }
}

#[test]
fn every_interface_gives_a_project_the_same_verdict() {
    let daemon = Daemon::start("");
    for (number, &(files, expected)) in PROJECTS.iter().enumerate() {
        let home = tempfile::tempdir().unwrap();
        let source = home.path().join("source");
        put(&source, files);
        let copy = format!("cp -R '{}'/. .", source.display());
        let through = |name: &str, gate: &dyn Fn(&Path) -> Value| {
            let folder = home.path().join(name);
            fs::create_dir(&folder).unwrap();
            verdict(&gate(&folder), &folder, files)
        };
        let on_disk = |folder: &Path, command| {
            put(folder, files);
            pagegate(folder, &[command, "--format", "json", "index.html"], "")
        };
        let project = daemon.project(&format!("p{number}"));
        let run = daemon.deliver(&format!("p{number}"), &copy);
        let verdicts = [
            through("check", &|it| on_disk(it, "check")).replace("fixable", "repaired"),
            through("fix", &|it| on_disk(it, "fix")),
            through("run", &|it| {
                let run = pagegate(it, &["run", "--format", "json", "--", "sh", "-c", &copy], "");
                run["deliverableSyntaxValidation"].clone()
            }),
            verdict(&run["deliverableSyntaxValidation"], &project, files),
            through("library", &|it| {
                put(it, files);
                json!(Gate::default().fix(&Candidate::on_disk(it, "index.html")).validation)
            }),
        ];
        assert_eq!(verdicts, [expected; 5], "{files:?}");
        if expected.starts_with("blocked") {
            let by_library = Gate::default().fix(&Candidate::on_disk(&source, "index.html"));
            let feedback = by_library.feedback().unwrap();
            assert_eq!(run["deliverableSyntaxValidation"]["feedback"], feedback);
            assert_eq!(
                pagegate(&source, &["check", "--format", "json", "index.html"], "")["feedback"],
                feedback
            );
        }
        let heard = if expected.contains(' ') { expected } else { "silent" };
        assert_eq!(through("hook", &|it| hook(it, files)), heard, "{files:?}");
    }
}

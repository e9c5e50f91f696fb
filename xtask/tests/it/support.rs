use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Output,
    sync::LazyLock,
    thread,
    time::{Duration, Instant},
};

use duct::Expression;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

pub(crate) const BROKEN: &str = "<script>\nconst state = 'ready\";\n</script>\n";
pub(crate) const REPAIRED: &str = "<script>\nconst state = 'ready';\n</script>\n";
pub(crate) const HOPELESS: &str = "<script>\nconst state = ;\n</script>\n";
pub(crate) const QUOTE_RULE: &str = "normalize_mismatched_string_quote";

/// The product's debug build. `cargo xtask test` names it; otherwise cargo is asked.
pub(crate) static PRODUCT: LazyLock<String> = LazyLock::new(|| {
    env::var("PAGEGATE_TEST_BINARY").unwrap_or_else(|_| {
        let build = duct::cmd!(env!("CARGO"), "build", "-p", "pagegate", "--message-format=json");
        let messages = build.dir(repository()).read().unwrap();
        let mut messages = messages.lines().map(|line| line.parse::<Value>().unwrap());
        messages.find_map(|message| message["executable"].as_str().map(String::from)).unwrap()
    })
});

pub(crate) fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub(crate) fn sha256(content: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(content))
}

/// A scratch folder that holds `source/`, a tiny Cargo workspace in which xtask runs. Its package
/// `pagegate` hands over to the real product, so that a test can afford a true build.
pub(crate) struct Bench {
    folder: TempDir,
}

/// What one call of xtask did.
pub(crate) struct Finished {
    pub(crate) code: Option<i32>,
    /// Standard output and standard error.
    pub(crate) text: String,
    /// The receipt in `out/`, or null.
    pub(crate) receipt: Value,
}

impl Bench {
    pub(crate) fn new() -> Self {
        let bench = Self { folder: tempfile::tempdir().unwrap() };
        let package = "name = \"pagegate\"\nversion = \"0.1.0\"\n";
        let manifest = format!("[workspace]\n[package]\n{package}edition = \"2024\"\n");
        bench.write("source/Cargo.toml", manifest);
        bench.write("source/Cargo.lock", format!("version = 4\n\n[[package]]\n{package}"));
        bench.write("source/.gitignore", "/target\nprivate/\n");
        bench.write("source/src/main.rs", "fn main() {}\n");
        for (name, page) in [("broken", BROKEN), ("repaired", REPAIRED), ("hopeless", HOPELESS)] {
            bench.write(&format!("source/fixtures/{name}.html"), page);
        }
        bench.manifest([repair_fixture()]);
        bench
    }

    /// Makes the workspace's program run `statements`, and then become the product.
    pub(crate) fn with_program(self, statements: &str) -> Self {
        let product = &*PRODUCT;
        let main = format!(
            "use std::{{os::unix::process::CommandExt, process::Command}};
            fn main() {{
                {statements}
                panic!(\"{{}}\", Command::new({product:?}).args(std::env::args().skip(1)).exec());
            }}"
        );
        self.write("source/src/main.rs", main);
        self
    }

    pub(crate) fn path(&self, name: &str) -> String {
        let folder: PathBuf = self.folder.path().canonicalize().unwrap();
        folder.join(name).to_str().unwrap().to_owned()
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.path(name);
        fs::create_dir_all(Path::new(&path).parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn json(&self, name: &str) -> Value {
        self.read(name).parse().unwrap()
    }

    pub(crate) fn exists(&self, name: &str) -> bool {
        Path::new(&self.path(name)).exists()
    }

    /// A shell writes it: were this process to, a child that another test starts meanwhile would hold
    /// the file open, and it could not be run.
    pub(crate) fn script(&self, name: &str, body: &str) -> String {
        let (text, path) = (format!("#!/bin/sh\n{body}\n"), self.path(name));
        let write = r#"mkdir -p "${0%/*}" && cat > "$0" && chmod 755 "$0""#;
        duct::cmd!("sh", "-c", write, &path).stdin_bytes(text).run().unwrap();
        path
    }

    /// A binary that runs `body` in the daemon's place and environment, and then the daemon.
    pub(crate) fn product_after(&self, body: &str) -> String {
        self.script("wrapper", &format!("{body}\nexec '{}' \"$@\"", *PRODUCT))
    }

    pub(crate) fn manifest(&self, fixtures: impl IntoIterator<Item = Value>) {
        let manifest = json!({ "fixtures": Value::from_iter(fixtures) });
        self.write("source/fixtures/replay.manifest.json", manifest.to_string());
    }

    pub(crate) fn git(&self, arguments: &str) -> String {
        let identity = "-c user.name=test -c user.email=test@example.org";
        let git = duct::cmd("git", identity.split(' ').chain(arguments.split(' ')));
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").dir(self.path("source")).read().unwrap()
    }

    pub(crate) fn commit(&self) -> String {
        self.git("init --quiet --initial-branch trunk");
        self.git("add --all");
        self.git("commit --quiet --message change");
        self.git("rev-parse HEAD")
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Expression {
        duct::cmd(env!("CARGO_BIN_EXE_xtask"), arguments)
            .dir(self.path("source"))
            .env("CARGO_TARGET_DIR", self.path("elsewhere"))
            .env("CARGO_BUILD_BUILD_DIR", self.path("elsewhere"))
            .stderr_to_stdout()
            .stdout_capture()
            .unchecked()
    }

    pub(crate) fn accept_command(&self, arguments: &[&str]) -> Expression {
        self.command(&[&["accept", "--out", &self.path("out")], arguments].concat())
    }

    pub(crate) fn outcome(&self, output: &Output) -> Finished {
        let has_receipt = self.exists("out/report.json");
        Finished {
            code: output.status.code(),
            text: String::from_utf8_lossy(&output.stdout).into_owned(),
            receipt: if has_receipt { self.json("out/report.json") } else { Value::Null },
        }
    }

    pub(crate) fn run(&self, command: &Expression) -> Finished {
        self.outcome(&command.run().unwrap())
    }

    pub(crate) fn xtask(&self, arguments: &[&str]) -> Finished {
        self.run(&self.command(arguments))
    }

    pub(crate) fn accept(&self, arguments: &[&str]) -> Finished {
        self.run(&self.accept_command(arguments))
    }

    /// Replays the manifest once against `binary`.
    pub(crate) fn replay(&self, binary: &str) -> Finished {
        self.accept(&["--repeat", "1", "--binary", binary])
    }

    /// Waits for a line that another process writes.
    pub(crate) fn wait_for_line(&self, name: &str) -> String {
        let started = Instant::now();
        while !(self.exists(name) && self.read(name).ends_with('\n')) {
            assert!(started.elapsed() < Duration::from_secs(300), "{name} was never written");
            thread::sleep(Duration::from_millis(20));
        }
        self.read(name).trim().to_owned()
    }
}

impl Finished {
    #[track_caller]
    pub(crate) fn assert(&self, code: i32, words: &str) -> &Self {
        assert_eq!(self.code, Some(code), "{}", self.text);
        assert!(self.text.contains(words), "{words:?} is not in:\n{}", self.text);
        self
    }

    #[track_caller]
    fn assert_receipt(&self, code: i32, status: &str, words: &str) -> &Value {
        self.assert(code, words);
        assert_eq!(self.receipt["status"], status, "{}", self.text);
        &self.receipt
    }

    #[track_caller]
    pub(crate) fn passed(&self) -> &Value {
        self.assert_receipt(0, "PASS", "PASS")
    }

    #[track_caller]
    pub(crate) fn failed(&self, words: &str) -> &Value {
        self.assert_receipt(1, "FAIL", words)
    }

    #[track_caller]
    pub(crate) fn blocked(&self, words: &str) -> &Value {
        self.assert_receipt(2, "BLOCKED", words)
    }
}

pub(crate) fn repair_fixture() -> Value {
    json!({
        "id": "quote",
        "before": "broken.html",
        "after": "repaired.html",
        "action": "allow",
        "attempts": 1,
        "appliedRepairRules": [QUOTE_RULE],
    })
}

/// `value` with the fields of `changes` in place of its own.
pub(crate) fn changed(mut value: Value, changes: Value) -> Value {
    value.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    value
}

pub(crate) fn is_alive(pid: &str) -> bool {
    let pid = pid.parse().unwrap();
    let mut system = sysinfo::System::new().unwrap();
    system.refresh_processes(sysinfo::ProcessesToUpdate::Some(&[pid]), true);
    system.process(pid).is_some_and(|process| process.status() != sysinfo::ProcessStatus::Zombie)
}

pub(crate) fn as_strs(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}

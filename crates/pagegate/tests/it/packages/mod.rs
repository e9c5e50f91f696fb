//! The packages that `cargo xtask package` made, installed outside the checkout.
//!
//! With `PAGEGATE_TEST_DATA` naming a data folder, its order page and its cases are used too.

mod examples;
mod javascript;
mod python;
mod same_results;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::daemon::harness::{fixture, read};

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

fn data() -> Option<PathBuf> {
    std::env::var_os("PAGEGATE_TEST_DATA").map(|data| repository().join(data))
}

/// A broken page, and its reference.
fn pages() -> [String; 2] {
    match data() {
        Some(data) => ["sanitized", "sanitized-reference"]
            .map(|it| read(data.join(format!("order-page/order-stress-r01.{it}.html")))),
        None => ["broken.html", "reference.html"].map(|it| read(fixture(it))),
    }
}

fn packages(extension: &str) -> Vec<PathBuf> {
    let files =
        fs::read_dir(repository().join("target/packages")).expect("run `cargo xtask package`");
    let files = files.map(|file| file.unwrap().path());
    files.filter(|it| it.extension().is_some_and(|it| it == extension)).collect()
}

/// A user's project, with the scripts of `packages/tests` and the examples in it.
struct Host(TempDir);

impl Host {
    fn new() -> Self {
        let host = Self(TempDir::new().unwrap());
        for folder in ["packages/tests", "examples"] {
            let files =
                fs::read_dir(repository().join(folder)).unwrap().map(|it| it.unwrap().path());
            for file in
                files.filter(|it| it.is_file() && it.extension().is_some_and(|it| it != "json"))
            {
                fs::copy(&file, host.path(file.file_name().unwrap())).unwrap();
            }
        }
        host
    }

    fn with_npm_package() -> Self {
        let host = Self::new();
        host.write("package.json", r#"{"type": "module"}"#);
        let mut npm = host.command("npm");
        host.run(
            npm.args(["install", "--offline", "--ignore-scripts", "--no-audit"])
                .args(packages("tgz")),
            "",
        );
        host
    }

    /// Its Python is `venv/bin/python`.
    fn with_wheel() -> Self {
        let host = Self::new();
        host.shell("python3 -m venv --without-pip venv");
        let mut pip = host.command("python3");
        pip.args(["-m", "pip", "--python", "venv/bin/python", "install", "--no-index"]);
        host.run(pip.args(packages("whl")), "");
        host
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// The runtimes of `packages/tests` are on its PATH, and none of them reports or updates.
    fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let tools = repository().join("packages/tests/node_modules/.bin");
        let path = format!("{}:{}", std::env::var("PATH").unwrap(), tools.display());
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("PATH", path).env_remove("PAGEGATE_LEVEL");
        command.envs([
            ("DENO_NO_UPDATE_CHECK", "1"),
            ("DO_NOT_TRACK", "1"),
            ("NO_PROXY", "127.0.0.1"),
        ]);
        command
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    fn run(&self, command: &mut Command, input: &str) -> String {
        self.write("input", input);
        let output = command.stdin(fs::File::open(self.path("input")).unwrap()).output().unwrap();
        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        assert!(output.status.success(), "{command:?}: {}\n{stdout}\n{stderr}", output.status);
        stdout.into_owned()
    }

    #[track_caller]
    fn shell(&self, script: &str) -> String {
        self.run(self.command("sh").args(["-c", script]), "")
    }

    /// `program` must repair a file in place, and pass on the exit code of a block.
    #[track_caller]
    fn assert_is_the_command_line(&self, program: &str) {
        let [broken, reference] = pages();
        self.write("index.html", &broken);
        assert!(
            self.shell(&format!("{program} check --quiet index.html; echo $?")).ends_with("\n1\n")
        );
        self.shell(&format!("{program} fix index.html"));
        assert!(read(self.path("index.html")) == reference);
        assert_eq!(self.shell(&format!("{program} --version")), format!("pagegate {VERSION}\n"));
    }
}

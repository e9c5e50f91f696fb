//! One running Chromium.

mod flags;
mod pipe;
mod process;
mod program;
mod usage;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use pagegate_core::BrowserSettings;
use serde_json::json;

pub(crate) use self::pipe::{Message, Pipe};
use self::process::Process;
pub(crate) use self::usage::Usage;

pub(crate) const LONGEST_START: Duration = Duration::from_secs(30);
/// Its own memory creeps up with each page.
const MOST_PAGES: usize = 500;

const AS_ROOT: &str = "Chromium's sandbox does not work as root, and the page is untrusted code. Run \
    pagegate as another user or, where the machine can be thrown away, set `browser.no_sandbox` to true";
const WITHOUT_SANDBOX: &str = "Its sandbox needs user namespaces or the package chromium-sandbox. \
    Where the machine can be thrown away, `browser.no_sandbox` waives it";

pub(crate) struct Instance {
    process: Process,
    pub(crate) pipe: Pipe,
    /// The settings that it was started with.
    launch: (Option<PathBuf>, bool),
    pub(crate) pages: usize,
}

impl Instance {
    /// The error is for the user.
    pub(crate) fn start(settings: &BrowserSettings) -> Result<Self, String> {
        let program = program::find(settings.program.as_deref())?;
        if rustix::process::geteuid().is_root() && !settings.no_sandbox {
            return Err(AS_ROOT.to_owned());
        }
        let failure = |cause| format!("{} did not start: {cause}", program.display());
        let (mut process, stream) = Process::start(&program, &flags::all(settings.no_sandbox))
            .map_err(|error| failure(error.to_string()))?;
        let greeted = Pipe::new(stream).and_then(|mut pipe| {
            pipe.call("", "Browser.getVersion", json!({}), Instant::now() + LONGEST_START)?;
            Ok(pipe)
        });
        let pipe = greeted.map_err(|error| failure(explain(&process.end(), &error.to_string())))?;
        let launch = (settings.program.clone(), settings.no_sandbox);
        Ok(Self { process, pipe, launch, pages: 0 })
    }

    /// Whether it can take a page that has these settings.
    pub(crate) fn suits(&self, settings: &BrowserSettings) -> bool {
        self.pages < MOST_PAGES && self.launch == (settings.program.clone(), settings.no_sandbox)
    }

    /// The figures may be as old as `age`.
    pub(crate) fn usage(&self, age: Duration) -> Usage {
        Usage::below(self.process.id(), age)
    }
}

/// Why a browser that wrote `log` did not start.
fn explain(log: &str, otherwise: &str) -> String {
    let mut lines = log.lines().filter(|line| !line.trim().is_empty());
    let is_of_sandbox = |line: &&str| line.to_lowercase().contains("sandbox");
    let fatal = lines.clone().find(|line| line.contains("FATAL") || is_of_sandbox(line));
    let line = fatal.or(lines.next_back()).unwrap_or(otherwise);
    let said: String = line.split_once("] ").map_or(line, |it| it.1).chars().take(200).collect();
    if is_of_sandbox(&line) {
        format!("{}. {WITHOUT_SANDBOX}", said.split(['.', '!']).next().unwrap_or_default())
    } else {
        said
    }
}

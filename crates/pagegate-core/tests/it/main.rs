//! The core through its public interface, on files in memory. `fixtures/cases.jsonl` holds more
//! verdicts, which are compared with Chromium's.

mod bundlers;
mod diagnosis;
mod diagnostics;
mod feedback;
mod hostile;
mod imports;
mod loading;
mod properties;
mod repairs;
mod script_ends;
mod severities;
mod templates;
mod verdicts;

use pagegate_contract::{CheckStatus, Level};
use pagegate_core::{
    Cache, Engine, Goal, MemoryFiles, Report, Selection, Settings, StoppedClock, is_page_file,
};

/// Files in memory, of which the first is the entry.
#[derive(Clone)]
struct Project {
    files: MemoryFiles,
    selection: Selection,
    settings: Settings,
}

impl Project {
    fn of(files: &[(&str, &str)]) -> Self {
        let selection = Selection { entry: files[0].0.into(), related: Vec::new() };
        let empty =
            Self { files: MemoryFiles::default(), selection, settings: Settings::default() };
        files.iter().fold(empty, |project, (name, text)| project.with(name, *text))
    }

    fn with(mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.insert(name, bytes);
        self
    }

    fn with_related(mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.selection.related.push(name.into());
        self.with(name, bytes)
    }

    fn at(mut self, level: Level) -> Self {
        self.settings.level = level;
        self
    }

    fn with_globals(mut self, names: &[&str]) -> Self {
        self.settings.globals = names.iter().map(ToString::to_string).collect();
        self
    }

    fn run(&self, cache: &Cache, goal: Goal<'_>) -> Report {
        let engine = Engine { settings: &self.settings, host: &StoppedClock, cache };
        engine.run(&self.files, &self.selection, goal)
    }

    fn check(&self) -> Report {
        self.run(&Cache::default(), Goal::Check)
    }

    fn preview(&self) -> Report {
        self.run(&Cache::default(), Goal::Preview)
    }

    fn status(&self) -> CheckStatus {
        self.check().validation.result.status
    }

    fn checked_files(&self) -> Vec<String> {
        self.check().validation.result.checked_files
    }

    /// The file of each error.
    fn broken_files(&self) -> Vec<String> {
        self.check().diagnostics().iter().map(|it| it.file.clone()).collect()
    }
}

fn page(html: &str) -> Project {
    Project::of(&[("index.html", html)])
}

/// `code` as a page's only script if `name` is a page's, else as a file that no tag loads.
fn file(name: &str, code: &str) -> Project {
    if is_page_file(name) {
        page(&format!("<script>\n{code}\n</script>"))
    } else {
        Project::of(&[(name, code)])
    }
}

//! The gate through its public API, on real files.

mod budget;
mod commit;
mod load;
mod properties;
mod summary;

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use pagegate_contract::Finalization;
use pagegate_gate::{Candidate, Gate, Report};
use tempfile::TempDir;

const BROKEN: &str = "<script>\nconst state = 'ready\";\n</script>\n";
const REPAIRED: &str = "<script>\nconst state = 'ready';\n</script>\n";

struct Project(TempDir);

impl Project {
    fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        for (name, text) in files {
            fs::create_dir_all(project.path(name).parent().unwrap()).unwrap();
            fs::write(project.path(name), text).unwrap();
        }
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn page(&self, name: &str) -> Candidate {
        Candidate::on_disk(self.0.path(), name)
    }

    fn index(&self) -> Candidate {
        self.page("index.html")
    }
}

/// A gate whose second never runs out, however loaded the machine is.
fn gate() -> Gate {
    Gate::default().with_clock(|| Duration::ZERO)
}

/// A gate whose clock is `at_reading`, which is told how many readings came before.
fn gate_on(at_reading: impl Fn(u32) -> Duration + Send + Sync + 'static) -> Gate {
    let readings = AtomicU32::new(0);
    Gate::default().with_clock(move || at_reading(readings.fetch_add(1, Ordering::Relaxed)))
}

/// How often the gate reads its clock while it repairs [`BROKEN`].
fn readings_in_a_repair() -> u32 {
    let project = Project::with(&[("index.html", BROKEN)]);
    let report = gate_on(|reading| Duration::from_nanos(reading.into())).fix(&project.index());
    let terminal = report.validation.metrics.timings.repair_to_terminal_duration_ms.unwrap();
    (terminal * 1e6).round() as u32 + 1
}

fn summary(report: &Report) -> &Finalization {
    report.validation.finalization.as_ref().unwrap()
}

fn in_memory(page: &str) -> Candidate {
    Candidate::in_memory("index.html", page)
}

/// A script with `count` mismatched quotes, one a line from line 2.
fn with_faults(count: usize) -> String {
    let lines: String = (0..count).map(|n| format!("const state{n} = 'ready\";\n")).collect();
    format!("<script>\n{lines}</script>\n")
}

//! Keeps an agent's writes inside its project, with Linux's Landlock.

use std::{
    io,
    path::Path,
    process::{Child, Command},
    thread,
};

use tempfile::TempDir;

/// What a confined agent has besides its project, for as long as this value lives.
pub(super) struct Confinement {
    temporary: TempDir,
}

impl Confinement {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self { temporary: tempfile::Builder::new().prefix("pagegate-agent-").tempdir()? })
    }

    /// A restriction holds for one thread and what that starts, so the worker itself stays free.
    pub(super) fn spawn(&self, command: &mut Command, project: &Path) -> io::Result<Child> {
        command.env("TMPDIR", self.temporary.path());
        let writable = [project, self.temporary.path(), Path::new("/dev/null")];
        let start = || {
            restrict_this_thread(&writable).map_err(|cause| {
                io::Error::other(format!(
                    "its writes cannot be confined to the project here ({cause}). To accept that \
                     it may change any of your files, set allow_writes_outside_project = true in \
                     its table in pagegate.toml"
                ))
            })?;
            command.spawn()
        };
        thread::scope(|scope| scope.spawn(start).join()).expect("starting a program cannot panic")
    }
}

#[cfg(target_os = "linux")]
fn restrict_this_thread(writable: &[&Path]) -> Result<(), Box<dyn std::error::Error>> {
    use landlock::{
        ABI, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus, path_beneath_rules,
    };

    // The third version added the last right to change a file. An older kernel takes what it knows.
    let writes = AccessFs::from_write(ABI::V3);
    let rules = Ruleset::default().handle_access(writes)?.create()?;
    match rules.add_rules(path_beneath_rules(writable, writes))?.restrict_self()?.ruleset {
        RulesetStatus::NotEnforced => Err("this kernel has no Landlock".into()),
        RulesetStatus::FullyEnforced | RulesetStatus::PartiallyEnforced => Ok(()),
    }
}

#[cfg(not(target_os = "linux"))]
fn restrict_this_thread(_: &[&Path]) -> Result<(), &'static str> {
    Err("that needs Linux")
}

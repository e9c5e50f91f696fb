//! The whole loop with each real program: the model writes a broken page, the installed hook tells
//! it, and it writes the page again.

use std::{collections::HashMap, ffi::OsString, fs, path::PathBuf, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use xshell::Shell;

use super::{HOPELESS, REPAIRABLE, WORKING, announce, model::Model, programs::Program};

/// After a write this gets only a note, so it is the stop that has it corrected.
const CUT_OFF: &str = "<!doctype html>\n<script>\nlet state\n";
const AT_STOP: &str = "Fix them before you stop:";
const PATIENCE: Duration = Duration::from_secs(300);

struct Case {
    name: &'static str,
    page: &'static str,
    /// What the model must be told.
    cue: &'static str,
    corrects: bool,
    left: &'static str,
    /// What appears in `pagegate.toml` during the work.
    config: Option<&'static str>,
}

const CASES: [Case; 5] = [
    Case {
        name: "repair",
        page: REPAIRABLE,
        cue: "changed on disk",
        corrects: false,
        left: WORKING,
        config: None,
    },
    Case {
        name: "after-write",
        page: HOPELESS,
        cue: "index.html:3:13",
        corrects: true,
        left: WORKING,
        config: None,
    },
    Case {
        name: "at-stop",
        page: CUT_OFF,
        cue: AT_STOP,
        corrects: true,
        left: WORKING,
        config: None,
    },
    Case {
        name: "loop-guard",
        page: HOPELESS,
        cue: AT_STOP,
        corrects: false,
        left: HOPELESS,
        config: None,
    },
    Case {
        name: "own-gate",
        page: CUT_OFF,
        cue: AT_STOP,
        corrects: true,
        left: WORKING,
        config: Some("exclude = ['*.html']"),
    },
];

pub(super) struct Lane {
    pub(super) pagegate: PathBuf,
    /// The agents' search path.
    pub(super) path: OsString,
    pub(super) model: Model,
    pub(super) evidence: PathBuf,
}

impl Lane {
    /// Counts the failures. A program without hooks has none.
    pub(super) fn try_program(&self, program: Program) -> usize {
        let flags = match program {
            Program::Claude => "--permission-mode acceptEdits -p",
            // Codex runs no hook that its user has not trusted, and here there is no user.
            Program::Codex => {
                "exec --skip-git-repo-check -s workspace-write --dangerously-bypass-hook-trust"
            }
            Program::Gemini => "--approval-mode auto_edit --skip-trust -p",
            Program::Opencode | Program::Aider => return 0,
        };
        let outcomes = CASES.iter().map(|case| {
            let name = format!("{}-hook-{}", program.name(), case.name);
            announce(&name, self.try_case(&name, program, flags, case))
        });
        outcomes.sum()
    }

    fn try_case(&self, name: &str, program: Program, flags: &str, case: &Case) -> Result<()> {
        let (shell, scratch) = (Shell::new()?, tempfile::tempdir()?);
        let [home, project] = ["home", "project"].map(|folder| scratch.path().join(folder));
        let settings = program.set_up(&shell, &home, &self.model.url)?;
        let mut environment = HashMap::from([("HOME", home.into()), ("PATH", self.path.clone())]);
        for (name, value) in settings["env"].as_table().into_iter().flatten() {
            environment.insert(name, value.as_str().context("a variable is text")?.into());
        }
        let in_project =
            |command: duct::Expression| command.dir(&project).full_env(&environment).stdin_null();

        shell.write_file(project.join("older.html"), HOPELESS)?;
        // The agent's shell must get this path as one word.
        let link = scratch.path().join("it's here");
        std::os::unix::fs::symlink(&self.pagegate, &link)?;
        let install =
            duct::cmd!(&link, "hook", "install", program.name(), "--global", "--program", &link);
        in_project(install).stdout_null().run()?;

        self.model.will_write(case.page);
        case.config.inspect(|text| self.model.will_also_write(project.join("pagegate.toml"), text));
        if case.corrects {
            self.model.will_correct(case.cue, WORKING);
        }
        let model = settings["model"].as_str().context("a model is text")?;
        let arguments = flags.split(' ').chain(["Write the page", "--model", model]);
        let agent = in_project(duct::cmd(program.name(), arguments)).stderr_to_stdout();
        let agent = agent.stdout_path(self.evidence.join(format!("{name}.log"))).start()?;
        if agent.wait_timeout(PATIENCE)?.is_none() {
            agent.kill()?;
            bail!("the agent did not stop");
        }

        ensure!(self.model.has_heard(case.cue), "the model was never told {:?}", case.cue);
        let was_stopped = self.model.has_heard(AT_STOP);
        ensure!(was_stopped == (case.cue == AT_STOP), "the stop asked for a needless turn");
        ensure!(!self.model.has_heard("older.html:"), "an older page was held against the model");
        let left = fs::read_to_string(project.join("index.html"))?;
        ensure!(left == case.left, "the page is {left:?}");
        Ok(())
    }
}

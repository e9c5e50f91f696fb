use std::io::{self, IsTerminal, Read, Write};
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{env, panic, process};

use anyhow::{Context, anyhow, ensure};
use clap::CommandFactory;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use pagegate_browser::Chromium;
use pagegate_gate::Browser;
use pagegate_hooks::{Agent, Event, Hook, HookCommand, Policy};
use pagegate_render::harmless;

use crate::{
    config::{Finder, LevelArg},
    exit::Exit,
    records::RecordArgs,
};

/// Every agent takes this exit code as a warning for the user. With 2 it would give pagegate's
/// error to the model as work to do, and Gemini does so with every higher code too.
const WARNING: Exit = Exit::Blocked;

/// Answer a coding agent's hook, or install the hooks
///
/// After a write it repairs what is safe and tells the agent of the rest. When the agent stops it
/// checks every page that was touched, and asks for one more turn if one is broken.
#[derive(Debug, clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(after_help = "\
Examples:
  pagegate hook install claude                      In this project's settings
  pagegate hook install codex --global              For every project
  pagegate hook install gemini --record runs.jsonl  Keep outcomes for `pagegate report`
  pagegate hook uninstall claude")]
pub(crate) struct Args {
    #[command(subcommand)]
    setup: Option<Setup>,
    /// The agent whose payload is on standard input
    #[arg(required = true, value_parser = agent())]
    agent: Option<Agent>,
    #[command(flatten)]
    options: Options,
}

#[derive(Debug, clap::Args)]
struct Options {
    #[command(flatten)]
    records: RecordArgs,
    /// The settings file [default: the nearest pagegate.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    level: LevelArg,
}

#[derive(Debug, clap::Subcommand)]
enum Setup {
    /// Add pagegate's hooks to an agent's settings, keeping all that is there
    Install {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        options: Options,
        /// How the agent calls pagegate; `pagegate` suits settings that a team shares [default:
        /// this executable's path]
        #[arg(long, value_name = "PATH")]
        program: Option<PathBuf>,
    },
    /// Remove pagegate's hooks from an agent's settings
    Uninstall(Target),
}

#[derive(Debug, clap::Args)]
struct Target {
    #[arg(value_parser = agent())]
    agent: Agent,
    /// Use the user's settings instead of those of the project in the current folder
    #[arg(long, alias = "user")]
    global: bool,
    /// Use this file, such as .claude/settings.local.json
    #[arg(long, value_name = "FILE", conflicts_with = "global")]
    settings: Option<PathBuf>,
}

fn agent() -> impl TypedValueParser<Value = Agent> {
    PossibleValuesParser::new(Agent::names()).try_map(|name| name.parse::<Agent>())
}

/// Ends the process on a wrong command line, with a code that is safe if an agent gave it.
pub(crate) fn exit_on_misuse(error: &clap::Error) -> ! {
    let lenient = super::Cli::command().ignore_errors(true).try_get_matches().ok();
    let hook = lenient.as_ref().and_then(|matches| matches.subcommand_matches("hook"));
    let is_agents = hook.is_some_and(|hook| hook.subcommand().is_none());
    if is_agents && error.use_stderr() {
        error.print().ok();
        process::exit(WARNING as i32);
    }
    error.exit()
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<Exit> {
        match self.setup {
            Some(Setup::Install { target, options, program }) => {
                target.install(options, program)?
            }
            Some(Setup::Uninstall(target)) => target.uninstall()?,
            None => {
                let agent = self.agent.expect("clap requires an agent or a subcommand");
                let answered = panic::catch_unwind(|| self.options.answer(agent));
                if let Err(error) = answered.unwrap_or_else(|_| Err(anyhow!("the hook failed"))) {
                    warn(&error);
                    return Ok(WARNING);
                }
            }
        }
        Ok(Exit::Deliverable)
    }
}

impl Options {
    fn answer(&self, agent: Agent) -> anyhow::Result<()> {
        ensure!(
            !io::stdin().is_terminal(),
            "{agent} calls this command; to set that up, run `pagegate hook install {agent}`"
        );
        let mut payload = Vec::new();
        io::stdin().read_to_end(&mut payload)?;
        let current_dir = env::current_dir().unwrap_or_default();
        let Some(event) = Event::parse(agent, &payload, &current_dir)? else {
            return Ok(agent.silence().iter().try_for_each(|it| writeln!(io::stdout(), "{it}"))?);
        };
        let hook = Hook::open(&event, self.config.as_deref().map(Finder::locate).transpose()?);
        let configs = Finder::new(self.config.as_deref(), self.level, hook.project())?;
        let unusable = OnceLock::new();
        let settings_for = |file: &Path| {
            let config = configs.for_folder(file.parent()?).map_err(|it| unusable.set(it)).ok()?;
            (!config.is_excluded(file)).then(|| config.gate())
        };
        let attribution = self.records.attribution_if_kept()?;
        let browser: Arc<dyn Browser> = Chromium::new();
        let answer = hook.answer(Policy {
            settings_for: &settings_for,
            browser: &browser,
            attribution: attribution.as_ref(),
        });
        let is_silent = answer.json.as_deref().is_none_or(|json| json == "{}");
        if let Some(json) = answer.json {
            writeln!(io::stdout(), "{json}")?;
        }
        answer.log.map(|text| writeln!(io::stderr(), "{text}"));
        // An agent reads the reply only after exit code 0, so these failures must not change it.
        if let Some(error) = answer.state_error {
            warn(&anyhow!(error).context("cannot keep the session's state"));
        }
        self.records.append(&answer.records).unwrap_or_else(|error| warn(&error));
        match unusable.into_inner() {
            Some(error) if is_silent => return Err(error),
            Some(error) => warn(&error),
            None => {}
        }
        Ok(())
    }
}

fn warn(error: &anyhow::Error) {
    writeln!(io::stderr(), "pagegate: {}", harmless(&format!("{error:#}"))).ok();
}

impl Target {
    fn install(&self, options: Options, program: Option<PathBuf>) -> anyhow::Result<()> {
        let mut command = self.command(program)?;
        options.records.attribution_if_kept()?;
        let RecordArgs { file: record_file, case_id, labels } = options.records;
        for (flag, file) in [("--record", record_file), ("--config", options.config)] {
            // The agent calls the hook from whichever folder it is in.
            command.options.extend(file.map(path::absolute).transpose()?.map(|it| (flag, it)));
        }
        command.options.extend(options.level.level.map(|it| ("--level", it.to_string().into())));
        command.options.extend(case_id.map(|id| ("--case-id", id.into())));
        command.options.extend(labels.into_iter().map(|label| ("--label", label.into())));
        let file = self.file()?;
        let name = file.display();
        let is_changed = pagegate_hooks::install(&file, &command)
            .with_context(|| format!("{name} is left as it was"))?;
        let mut out = io::stdout();
        if !is_changed {
            return Ok(writeln!(out, "The hooks are already in {name}")?);
        }
        writeln!(out, "Installed the hooks in {name}")?;
        Ok(self.agent.condition().iter().try_for_each(|it| writeln!(out, "{it}"))?)
    }

    fn uninstall(&self) -> anyhow::Result<()> {
        let file = self.file()?;
        let name = file.display();
        let is_changed = pagegate_hooks::uninstall(&file, &self.command(None)?)
            .with_context(|| format!("{name} is left as it was"))?;
        let done = if is_changed { "Removed the hooks from" } else { "pagegate has no hooks in" };
        Ok(writeln!(io::stdout(), "{done} {name}")?)
    }

    fn command(&self, program: Option<PathBuf>) -> anyhow::Result<HookCommand> {
        let program =
            program.map_or_else(env::current_exe, Ok).context("cannot find this executable")?;
        Ok(HookCommand { agent: self.agent, program, options: Vec::new() })
    }

    fn file(&self) -> anyhow::Result<PathBuf> {
        match &self.settings {
            Some(file) => Ok(file.clone()),
            None if self.global => self.agent.user_settings().context("HOME is not set"),
            None => Ok(self.agent.project_settings()),
        }
    }
}

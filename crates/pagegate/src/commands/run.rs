use std::{
    env,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use pagegate_contract::{
    CheckReason, CheckStatus, Level, RunStatus, TimeSpan,
    api::{AgentOutput, AgentStream, DeliverableValidation, ErrorCode, FINALIZER_VARIABLE, Run},
};
use pagegate_render::{harmless, harmless_line};
use pagegate_run::{
    Agent, AgentSettings, Progress, Protocol, RunEnd, RunRequest, Runner, Stop, entry_path, new_run,
};

use crate::{
    config::{Config, Finder, LevelArg},
    exit::Exit,
    folder::Folder,
    records::RecordArgs,
};

/// Makes one Run with no daemon: starts an agent, stops what it left running, gates its page.
///
/// The agent's output and the progress go to standard error, the result to standard output. Exits
/// with 1 if the agent failed or its page is blocked.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pagegate run --agent claude -m 'Make a pomodoro timer in index.html'
  pagegate run --agent codex < task.md
  pagegate run -- ./generate.sh")]
pub(crate) struct Args {
    /// An agent of pagegate.toml, or claude, codex, gemini, opencode or aider [default: its
    /// default_agent]
    #[arg(long, value_name = "NAME", conflicts_with = "command")]
    agent: Option<String>,
    /// What to tell the agent [default: standard input]
    #[arg(short, long, value_name = "TEXT", visible_alias = "prompt", allow_hyphen_values = true)]
    message: Option<String>,
    /// The project, in which the agent runs
    #[arg(short = 'C', long, value_name = "DIR", default_value = ".")]
    root: PathBuf,
    /// The page to deliver, from the project [default: index.html, else the only page]
    #[arg(long, value_name = "FILE")]
    entry: Option<PathBuf>,
    /// How long the agent may take, such as 90s or 10m [default: the agent's setting, else 30m]
    #[arg(long, value_name = "TIME")]
    timeout: Option<TimeSpan>,
    /// COMMAND speaks the Agent Client Protocol
    #[arg(long, requires = "command")]
    acp: bool,
    /// The settings [default: the nearest pagegate.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    level: LevelArg,
    /// With --level browser: save what the page showed, as a PNG file under DIR
    #[arg(long, value_name = "DIR")]
    screenshot: Option<PathBuf>,
    #[command(flatten)]
    records: RecordArgs,
    /// json prints the Run as the daemon would give it, and feedback only the text for a retry
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Show neither progress nor the agent's output
    #[arg(short, long)]
    quiet: bool,
    /// A program to run as the agent. An argument that is exactly {prompt} becomes the message
    #[arg(last = true)]
    command: Vec<String>,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Feedback,
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<Exit> {
        let cannot_use = |path: &Path| format!("cannot use {}", path.display());
        let folder = self.root.canonicalize().with_context(|| cannot_use(&self.root))?;
        ensure!(folder.is_dir(), "{} is not a folder", self.root.display());
        let entry_file = (self.entry.as_deref())
            .map(|entry| entry_path(entry.strip_prefix(&folder).unwrap_or(entry)))
            .map(|entry| entry.context("--entry must be a path inside the project"))
            .transpose()?;
        // All policy is read here, before the agent can write to it.
        let configs = Finder::new(self.config.as_deref(), self.level, &folder)?;
        configs.announce_holds();
        let config = configs.main;
        let runner = config.runner()?;
        let is_in_browser = config.gate().level == Level::Browser;
        ensure!(self.screenshot.is_none() || is_in_browser, "--screenshot needs --level browser");
        let screenshots = self.screenshot.as_deref().map(Folder::make).transpose()?;
        let (name, agent) = self.choose_agent(&config)?;
        let message = self.read_message()?;
        let attribution = self.records.attribution()?;
        self.records.prepare()?;

        let project = folder.file_name().unwrap_or_default().to_string_lossy();
        let mut run = new_run(&project, &name, attribution);
        let mut console = Console { is_quiet: self.quiet, is_mid_line: false };
        console.say(&format!("running {name} in {}", folder.display()));
        let request = RunRequest {
            run_id: &run.id,
            folder: &folder,
            entry_file: entry_file.as_deref(),
            agent: &agent,
            message,
            env: Vec::new(),
            output_limit: self.quiet.then_some(0),
            render: matches!(self.format, Format::Text),
            takes_screenshot: screenshots.is_some(),
        };
        let end = execute(&runner, request, &mut console)?;
        end.conclude(&mut run);

        console.is_quiet = false;
        for notice in end.changes().notices(&env::current_dir().unwrap_or_default()) {
            console.say(&notice);
        }
        let result = match self.format {
            Format::Text => describe(&run, &end, &runner),
            Format::Feedback => {
                let validation = run.deliverable_syntax_validation.as_ref();
                validation
                    .and_then(|it| it.result.feedback.clone())
                    .map(|it| it + "\n")
                    .unwrap_or_default()
            }
            Format::Json => serde_json::to_string(&run)? + "\n",
        };
        let is_our_failure =
            matches!(run.error_code, Some(ErrorCode::AgentUnavailable | ErrorCode::InternalError));
        if !is_our_failure || matches!(self.format, Format::Json) {
            // The exit code carries the verdict even if nobody reads this.
            let _ = anstream::stdout().write_all(result.as_bytes());
        }
        self.records.append(&[pagegate_gate::record_of_run(&run)])?;
        if let (Some(folder), Some(image), Some(entry)) =
            (screenshots, end.screenshot(), &run.deliverable_entry_file)
        {
            folder.write(&Path::new(entry).with_extension("png"), image)?;
        }
        match run.status {
            _ if is_our_failure => bail!("{}", run.error.unwrap_or_default()),
            RunStatus::Succeeded => Ok(Exit::Deliverable),
            _ => Ok(Exit::Blocked),
        }
    }

    fn choose_agent(&self, config: &Config) -> anyhow::Result<(String, Agent)> {
        let (name, mut agent) = if let Some(program) = self.command.first() {
            let settings = AgentSettings {
                command: Some(self.command.clone()),
                protocol: self.acp.then_some(Protocol::Acp),
                ..AgentSettings::default()
            };
            (program.clone(), Agent::new("COMMAND", &settings, &env::current_dir()?)?)
        } else {
            let agents = config.agents()?;
            let (name, agent) = agents.find(self.agent.as_deref())?;
            (name.to_owned(), agent.clone())
        };
        agent.timeout = self.timeout.unwrap_or(agent.timeout);
        Ok((name, agent))
    }

    /// `None` leaves standard input to COMMAND. Reading it here could wait for ever in a script.
    fn read_message(&self) -> anyhow::Result<Option<String>> {
        let needs_text = self.command.is_empty()
            || self.acp
            || self.command.iter().any(|word| word == "{prompt}");
        if self.message.is_some() || !needs_text {
            return Ok(self.message.clone());
        }
        ensure!(
            !io::stdin().is_terminal(),
            "the agent needs a message: give --message, or pipe it in"
        );
        Ok(Some(io::read_to_string(io::stdin()).context("cannot read the message")?))
    }
}

fn execute(runner: &Runner, request: RunRequest<'_>, console: &mut Console) -> io::Result<RunEnd> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let (control, controls) = pagegate_run::control();
        let termination = pagegate_run::termination()?;
        tokio::spawn(async move {
            termination.await;
            control.stop(Stop::Cancel);
        });
        let progress = |progress| {
            match progress {
                Progress::Output(output) => console.show(&output),
                Progress::AgentEnded => {
                    console.say("the agent's turn is over; settling its processes")
                }
                Progress::Gating => console.say("checking what it wrote"),
            }
            std::future::ready(())
        };
        Ok(runner.run(request, controls, progress).await)
    })
}

/// The result for a person: the gate's report where it made one, else one sentence.
fn describe(run: &Run, end: &RunEnd, runner: &Runner) -> String {
    let entry = run.deliverable_entry_file.as_deref().unwrap_or("the page");
    let validation = run.deliverable_syntax_validation.as_ref();
    let finalization = validation.and_then(|validation| validation.finalization.as_ref());
    let sentence = match (run.status, run.deliverable_validation, finalization) {
        (RunStatus::Canceled, ..) => "canceled".to_owned(),
        (RunStatus::Failed, _, Some(_)) => {
            format!("blocked: {}", run.error.as_deref().unwrap_or(entry))
        }
        (RunStatus::Failed, ..) => format!("failed: {}", run.error.as_deref().unwrap_or_default()),
        _ if validation.is_some_and(|it| it.result.reason == Some(CheckReason::Template)) => {
            format!("not checked: {entry} is a server's template")
        }
        (_, _, Some(summary)) if summary.initial_status != CheckStatus::Skipped => {
            match (summary.reason, summary.committed_patch_count) {
                (Some(reason), _) => format!("delivered {entry} with a warning ({reason})"),
                (None, 0) => format!("delivered {entry} unchanged"),
                (None, 1) => format!("delivered {entry} after 1 patch"),
                (None, patches) => format!("delivered {entry} after {patches} patches"),
            }
        }
        _ if let Some(idleness) = end.idleness() => format!("not checked: {idleness}"),
        _ if !runner.gate_is_on() => {
            format!("not checked: {FINALIZER_VARIABLE} switches the gate off")
        }
        (_, Some(DeliverableValidation::EntryNotTouched), _) => {
            format!("not checked: the agent did not touch {entry}")
        }
        (_, Some(DeliverableValidation::Valid), _) => {
            format!("not checked: {entry} is no web page")
        }
        _ => "not checked: no entry page was found; --entry must name one that exists".to_owned(),
    };
    format!("{}{}\n", end.rendered().unwrap_or_default(), harmless(&sentence))
}

/// Progress on standard error. A failure to write there must not end the Run.
struct Console {
    is_quiet: bool,
    is_mid_line: bool,
}

impl Console {
    fn say(&mut self, remark: &str) {
        let start = if self.is_mid_line { "\n" } else { "" };
        self.write(&format!("{start}pagegate: {}\n", harmless(remark)));
    }

    fn show(&mut self, AgentOutput { stream, text }: &AgentOutput) {
        match stream {
            AgentStream::Notice => self.say(text),
            AgentStream::Tool => self.say(&format!("the agent uses {text}")),
            // An agent repeats what pages and models say, so its escape sequences are dropped.
            _ => {
                let plain = anstream::adapter::strip_str(text).to_string().replace('\r', "");
                self.write(&plain.split('\n').map(harmless_line).collect::<Vec<_>>().join("\n"));
            }
        }
    }

    fn write(&mut self, text: &str) {
        if !self.is_quiet && !text.is_empty() {
            let _ = io::stderr().write_all(text.as_bytes());
            self.is_mid_line = !text.ends_with('\n');
        }
    }
}

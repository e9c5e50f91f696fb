//! One isolated `pagegate serve`: its own home, data and config, and a cleared environment.

use std::{
    collections::BTreeMap,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use pagegate_contract::api::{AppConfig, Listening, TelemetryConsent};
use rustix::process::{Pid, Signal, kill_process};

use super::{Deployment, client::Client, folder};
use crate::files;

/// The time that the daemon has to end its Runs and exit, before the sweep takes over.
const SHUTDOWN_TIME: Duration = Duration::from_secs(20);

pub(super) type Environment = BTreeMap<&'static str, OsString>;

pub(super) struct Settings {
    /// Tells this daemon's folder and log from those of another.
    pub(super) name: &'static str,
    /// The content of `pagegate.toml`, but for telemetry.
    pub(super) config: toml::Table,
    pub(super) default_agent: String,
    pub(super) environment: Environment,
    pub(super) wants_token: bool,
}

impl Settings {
    pub(super) fn new(name: &'static str, config: toml::Table, default_agent: &str) -> Self {
        let default_agent = default_agent.to_owned();
        Self { name, config, default_agent, environment: Environment::new(), wants_token: true }
    }
}

pub(super) struct Daemon {
    process: duct::Handle,
    announcement: PathBuf,
    log: PathBuf,
    default_agent: String,
    /// The address and the token, once the daemon has given them.
    access: Option<(String, Option<String>)>,
}

/// All that a program gets from the caller is the search path, so that it finds other programs.
pub(super) fn isolated_environment(home: &Path) -> Result<Environment> {
    let temporary = home.join("tmp");
    fs::create_dir_all(&temporary)?;
    let path = std::env::var_os("PATH").unwrap_or_default();
    Ok([("PATH", path), ("HOME", home.into()), ("TMPDIR", temporary.into())].into())
}

impl Daemon {
    pub(super) fn start(deployment: &Deployment<'_>, settings: Settings) -> Result<Self> {
        let Settings { name, mut config, default_agent, environment, wants_token } = settings;
        let root = deployment.scratch.join(name);
        let metrics = deployment.leave_telemetry_on;
        config.insert("telemetry".into(), toml::toml! { metrics = metrics }.into());
        config.insert("default_agent".into(), default_agent.as_str().into());
        files::write(&root.join("pagegate.toml"), config.to_string())?;

        let mut variables = isolated_environment(&root.join("home"))?;
        variables.extend(environment);
        variables.insert("OTEL_EXPORTER_OTLP_ENDPOINT", deployment.listener.url.as_str().into());
        let mut arguments: Vec<OsString> = vec!["serve".into(), "--port".into(), "0".into()];
        arguments.extend(["--data-dir".into(), root.join("data").into()]);
        arguments.extend(["--config".into(), root.join("pagegate.toml").into()]);
        arguments.extend((!wants_token).then(|| "--no-token".into()));

        let announcement = root.join("announcement.json");
        let (log_file, log) = deployment.folder.log(&format!("{name}.log"))?;
        let serve = duct::cmd(&deployment.binary, arguments).dir(&root).full_env(variables);
        let serve = serve.stdout_path(&announcement).stderr_file(log_file);
        let process = deployment.supervisor.start(&serve).context("cannot start the daemon")?;
        Ok(Self { process, announcement, log, default_agent, access: None })
    }

    /// Waits until the daemon listens, and withdraws consent to telemetry over HTTP as well.
    pub(super) fn connect<'a>(&mut self, deployment: &Deployment<'a>) -> Result<Client<'a>> {
        let listening = deployment.supervisor.wait_for(|| self.read_announcement())?;
        let url = listening.url;
        let port = url.strip_prefix("http://127.0.0.1:").map(str::parse::<u16>);
        ensure!(matches!(port, Some(Ok(_))), "the daemon is not on loopback: {url}");
        let token = listening.token_file.map(fs::read_to_string).transpose();
        let token = token.context("cannot read the daemon's token")?.map(|text| text.trim().into());
        let client = Client::new(deployment.supervisor, &url, token.clone());
        self.access = Some((url, token));

        ensure!(client.health()?.ok, "the daemon is not healthy");
        let telemetry = TelemetryConsent {
            metrics: Some(deployment.leave_telemetry_on),
            content: Some(false),
            artifact_manifest: Some(false),
        };
        let wanted = AppConfig { agent_id: Some(self.default_agent.clone()), telemetry };
        ensure!(client.configure(&wanted)? == wanted, "the daemon did not keep its settings");
        Ok(client)
    }

    fn read_announcement(&self) -> Result<Option<Listening>> {
        if let Some((line, _)) = fs::read_to_string(&self.announcement)?.split_once('\n') {
            return serde_json::from_str(line).context("the daemon did not print its address");
        }
        if let Some(output) = self.process.try_wait()? {
            bail!("the daemon ended at once ({}): {}", output.status, folder::tail(&self.log));
        }
        Ok(None)
    }

    /// Asks the daemon to stop, ends whatever is left, and confirms that nothing answers.
    pub(super) fn stop(self, deployment: &mut Deployment<'_>) {
        // Once the daemon has been waited for, its id may be another process's.
        if matches!(self.process.try_wait(), Ok(None)) {
            let ids = self.process.pids().into_iter();
            for pid in ids.filter_map(|id| Pid::from_raw(id.try_into().ok()?)) {
                let _ = kill_process(pid, Signal::TERM);
            }
            // The sweep is the judge of whether this worked.
            let _ = self.process.wait_timeout(SHUTDOWN_TIME);
        }
        let cleanup = &mut deployment.receipt.cleanup;
        deployment.supervisor.sweep(cleanup);
        if let Some((url, token)) = self.access
            && Client::new(deployment.supervisor, &url, token).app_config().is_ok()
        {
            cleanup.doubt(format!("a daemon still answers at {url}"));
        }
    }
}

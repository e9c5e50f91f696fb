use std::{
    env,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, ensure};
use pagegate_daemon::{Options, Server};
use pagegate_outcomes::Telemetry;
use tracing_subscriber::{filter::Targets, prelude::*};

use crate::{
    config::{Finder, LevelArg, default_data_dir},
    exit::Exit,
};

/// Runs agents and gates their pages, behind an HTTP API on loopback.
///
/// Once it listens it prints one line of JSON with its URL and its token's file. SIGTERM or
/// Ctrl-C stops every Run and then the daemon.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The folder for projects, Runs and the token [default: $PAGEGATE_DATA_DIR, else pagegate in
    /// the user's data folder]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// The port on 127.0.0.1; 0 takes a free one
    #[arg(long, value_name = "N", default_value_t = 7243)]
    port: u16,
    /// The settings [default: the nearest pagegate.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    level: LevelArg,
    /// Serve clients that send no token. Every user of this machine can then start agents
    #[arg(long)]
    no_token: bool,
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<Exit> {
        let configs = Finder::new(self.config.as_deref(), self.level, &env::current_dir()?)?;
        configs.announce_holds();
        let config = configs.main;
        let data_dir = self.data_dir.unwrap_or_else(default_data_dir);
        if let (Some(file), Ok(projects)) = (&config.file, data_dir.join("projects").canonicalize())
        {
            ensure!(
                !file.canonicalize().is_ok_and(|file| file.starts_with(projects)),
                "{} is in a project, where agents write, so it cannot be the daemon's config",
                file.display()
            );
        }
        // Only pagegate's own events: a library's might quote a request.
        let log = tracing_subscriber::fmt::layer().with_writer(io::stderr).with_ansi(false);
        let own =
            Targets::new().with_target("pagegate", tracing_subscriber::filter::LevelFilter::INFO);
        tracing_subscriber::registry().with(log.log_internal_errors(false)).with(own).init();

        let options = Options {
            data_dir,
            port: self.port,
            require_token: !self.no_token,
            settings: config.daemon,
            agents: config.agents()?,
            runner: config.runner()?,
            telemetry: Telemetry::start(&config.telemetry)?,
        };
        // The work is in other processes and on the store's thread.
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        runtime.worker_threads(2).enable_all().build()?.block_on(async {
            let shutdown = pagegate_run::termination()?;
            let server = Server::start(options).await?;
            let line = serde_json::to_string(&server.listening())?;
            writeln!(io::stdout(), "{line}").context("cannot print the daemon's address")?;
            server.serve(shutdown).await;
            Ok(Exit::Deliverable)
        })
    }
}

//! Starting and stopping the daemon.

use std::{net::Ipv4Addr, path::PathBuf, sync::Arc, time::Duration};

use pagegate_contract::api::Listening;
use pagegate_outcomes::Telemetry;
use pagegate_run::{Agents, DaemonSettings, Runner};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::{
    net::{TcpListener, TcpSocket},
    runtime::Handle,
    sync::oneshot,
};
use tracing::{info, warn};

use crate::{Error, daemon::Daemon, data_dir::DataDir, http, live::LiveRuns, store::Store};

/// How long clients have, at shutdown, to read the last of their responses.
const FAREWELL_TIME: Duration = Duration::from_secs(2);

pub struct Options {
    pub data_dir: PathBuf,
    /// Zero takes a free one.
    pub port: u16,
    pub require_token: bool,
    pub settings: DaemonSettings,
    pub agents: Agents,
    pub runner: Runner,
    pub telemetry: Telemetry,
}

/// A daemon that owns its data folder and its port.
pub struct Server {
    daemon: Arc<Daemon>,
    listener: TcpListener,
}

impl Server {
    /// Takes the data folder and the port, and clears up after a daemon that was killed.
    pub async fn start(options: Options) -> Result<Self, Error> {
        let Options { data_dir, port, require_token, settings, agents, runner, telemetry } =
            options;
        allow_open_files();
        let data_dir = DataDir::lock(&data_dir)?;
        let store = Store::open(data_dir.path())?;
        let (listener, url) = listen(port).map_err(|source| Error::Listen { port, source })?;
        let daemon = Arc::new(Daemon {
            url,
            token: require_token.then(|| data_dir.token()).transpose()?,
            live: LiveRuns::new(&settings),
            runtime: Handle::current(),
            settings,
            agents,
            runner,
            telemetry,
            data_dir,
            store,
        });
        daemon.recover().await?;
        Ok(Self { daemon, listener })
    }

    pub fn listening(&self) -> Listening {
        let token_file = self.daemon.data_dir.token_file().to_string_lossy().into_owned();
        let token_file = self.daemon.token.as_ref().map(|_| token_file);
        Listening { url: self.daemon.url.clone(), token_file }
    }

    /// Serves until `shutdown` is ready, then stops every Run. Clients are still answered during
    /// that, so each sees its Run's terminal.
    pub async fn serve(self, shutdown: impl Future<Output = ()>) {
        let Self { daemon, listener } = self;
        let (close, closed) = oneshot::channel::<()>();
        let (router, timeout) = (http::router(daemon.clone()), daemon.settings.client_timeout.0);
        let closed = async move { closed.await.unwrap_or_default() };
        let server = tokio::spawn(http::connections::serve(listener, router, timeout, closed));
        if let Some(age) = daemon.settings.keep_runs_for {
            tokio::spawn(daemon.clone().prune_for_ever(age));
        }
        info!(url = daemon.url, gate = daemon.runner.gate_is_on(), "listening");

        shutdown.await;
        info!("shutting down");
        daemon.stop_all().await;
        drop(close);
        let _ = tokio::time::timeout(FAREWELL_TIME, server).await;
        if let Err(error) = daemon.store.call(|database| database.checkpoint()).await {
            warn!(%error, "cannot checkpoint the store");
        }
        let _ = tokio::task::spawn_blocking(move || daemon.telemetry.shutdown()).await;
    }
}

fn listen(port: u16) -> std::io::Result<(TcpListener, String)> {
    let socket = TcpSocket::new_v4()?;
    socket.set_reuseaddr(true)?;
    socket.bind((Ipv4Addr::LOCALHOST, port).into())?;
    let url = format!("http://{}", socket.local_addr()?);
    // With the usual backlog of 128, a burst of clients waits a second for a retry.
    Ok((socket.listen(4096)?, url))
}

/// Each Run takes two descriptors and each client one, and macOS starts with 256.
fn allow_open_files() {
    const WANTED: u64 = 10_240;
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    if current.is_some_and(|current| current < WANTED) {
        let current = Some(maximum.unwrap_or(WANTED).min(WANTED));
        let _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
    }
}

//! A headless Chromium that runs the probes, and the loopback server that is all it can reach.
//!
//! Its page posts to `/next` for a job, and posts each job's findings there for the one after.

use std::{
    fs,
    net::{Ipv4Addr, TcpListener},
    path::{Component, Path, PathBuf},
    process::{Child, Command, Stdio},
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail};
use percent_encoding::percent_decode_str;
use rustix::process::{Pid, Signal, geteuid, kill_process};
use serde::Deserialize;
use serde_json::Value;
use tempfile::TempDir;
use tiny_http::{Header, Request, Response, Server};

use super::table::Findings;

const PATIENCE: Duration = Duration::from_secs(90);

const FLAGS: [&str; 9] = [
    "--headless",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-background-timer-throttling",
    // WebGL without a GPU, for p5.
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
];

const PAGES: [(&str, &str); 9] = [
    ("/main.html", "<!doctype html><script type=module src=main.mjs></script>"),
    ("/blank.html", "<!doctype html><body>"),
    ("/main.mjs", include_str!("probe/main.mjs")),
    ("/browser.mjs", include_str!("probe/browser.mjs")),
    ("/findings.mjs", include_str!("probe/findings.mjs")),
    ("/frame.mjs", include_str!("probe/frame.mjs")),
    ("/p5.mjs", include_str!("probe/p5.mjs")),
    ("/scripts.mjs", include_str!("probe/scripts.mjs")),
    ("/three.mjs", include_str!("probe/three.mjs")),
];

const ISOLATING_HEADERS: [(&str, &str); 2] = [
    ("Cross-Origin-Opener-Policy", "same-origin"),
    ("Cross-Origin-Embedder-Policy", "require-corp"),
];

#[derive(Debug, Default)]
pub(super) struct Options<'a> {
    pub(super) flags: &'a [&'a str],
    pub(super) is_cross_origin_isolated: bool,
    /// Served as `/files/`.
    pub(super) files: Option<&'a Path>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Answer {
    Findings(Findings),
    Error(String),
}

pub(super) struct Chromium {
    process: Child,
    server: Server,
    is_cross_origin_isolated: bool,
    files: Option<PathBuf>,
    /// The page's request for a job, once it has made one.
    waiting: Option<Request>,
    _profile: TempDir,
}

fn program() -> String {
    std::env::var("CHROMIUM").unwrap_or_else(|_| "chromium".to_owned())
}

fn cannot_run() -> String {
    format!("cannot run {}; set CHROMIUM to its path", program())
}

pub(super) fn major_version() -> Result<u32> {
    let text = duct::cmd!(program(), "--version").stderr_null().read().with_context(cannot_run)?;
    let major = text.split([' ', '.']).find_map(|word| word.parse().ok());
    major.with_context(|| format!("Chromium gave no version in {text:?}"))
}

impl Chromium {
    pub(super) fn start(options: &Options) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        // Or each of many thousand files waits for a delayed acknowledgement.
        rustix::net::sockopt::set_tcp_nodelay(&listener, true)?;
        let page = format!("http://{}/main.html", listener.local_addr()?);
        let server = Server::from_listener(listener, None).map_err(|error| anyhow!(error))?;
        let profile = TempDir::new()?;
        let process = Command::new(program())
            // Chromium does not start as root with its sandbox on.
            .args(geteuid().is_root().then_some("--no-sandbox"))
            .args(FLAGS)
            .args(options.flags)
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .arg(page)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .with_context(cannot_run)?;
        Ok(Self {
            process,
            server,
            is_cross_origin_isolated: options.is_cross_origin_isolated,
            files: options.files.map(Path::to_path_buf),
            waiting: None,
            _profile: profile,
        })
    }

    /// Calls the function that `probe/main.mjs` knows as `name`, with a fresh frame.
    pub(super) fn probe(&mut self, name: &str, input: &Value) -> Result<Findings> {
        let waiting = self.waiting.take().map_or_else(|| self.serve_until_next(), Ok)?;
        let job = serde_json::json!({ "name": name, "input": input });
        waiting.respond(Response::from_string(job.to_string()))?;
        let mut request = self.serve_until_next()?;
        let answer = std::io::read_to_string(request.as_reader())?;
        self.waiting = Some(request);
        match serde_json::from_str(&answer)? {
            Answer::Findings(findings) => Ok(findings),
            Answer::Error(error) => bail!("the probe {name} failed: {error}"),
        }
    }

    fn serve_until_next(&self) -> Result<Request> {
        loop {
            let request = self.server.recv_timeout(PATIENCE)?.context("Chromium went silent")?;
            if request.url() == "/next" {
                return Ok(request);
            }
            self.serve(request);
        }
    }

    fn serve(&self, request: Request) {
        let path = request.url().split('?').next().unwrap_or_default();
        let kind = if path.ends_with(".html") { "html" } else { "javascript" };
        let content_type = format!("text/{kind}; charset=utf-8");
        let mut headers = vec![("Content-Type", &*content_type), ("Cache-Control", "no-store")];
        if self.is_cross_origin_isolated {
            headers.extend(ISOLATING_HEADERS);
        }
        let mut response = match self.content(path) {
            Some(content) => Response::from_data(content),
            None => Response::from_data([]).with_status_code(404),
        };
        for header in headers.into_iter().flat_map(|(name, it)| Header::from_bytes(name, it)) {
            response.add_header(header);
        }
        // A frame that is removed hangs up on what it was still loading.
        let _ = request.respond(response);
    }

    fn content(&self, path: &str) -> Option<Vec<u8>> {
        if let Some((_, page)) = PAGES.iter().find(|(it, _)| *it == path) {
            return Some(page.as_bytes().to_vec());
        }
        let file = percent_decode_str(path.strip_prefix("/files/")?).decode_utf8().ok()?;
        let file = Path::new(&*file);
        let stays_inside = file.components().all(|it| matches!(it, Component::Normal(_)));
        fs::read(self.files.as_ref().filter(|_| stays_inside)?.join(file)).ok()
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // Unlike SIGKILL, this lets it end its children before their profile is removed.
        let _ = kill_process(Pid::from_child(&self.process), Signal::TERM);
        let _ = self.process.wait();
    }
}

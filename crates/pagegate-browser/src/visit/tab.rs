//! A tab in a browser context of its own, which shares no cookies, storage or cache with another.

use std::io;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::chromium::Pipe;
use crate::serve::Answer;

const WATCHER: [&str; 6] = [
    include_str!("watcher/common.js"),
    include_str!("watcher/frames.js"),
    include_str!("watcher/scripts.js"),
    include_str!("watcher/wants.js"),
    include_str!("watcher/webgl.js"),
    include_str!("watcher/main.js"),
];
/// For opening a tab, and for closing it.
pub(super) const LONGEST_CHORE: Duration = Duration::from_secs(15);

/// With these left out, a page opens no window and starts no download, and its frames no program.
const SANDBOX: &str = "sandbox allow-scripts allow-same-origin allow-forms allow-modals \
    allow-pointer-lock allow-orientation-lock";

pub(super) struct Tab {
    context: Value,
    /// Also the id of its main frame.
    pub(super) target: Value,
    pub(super) session: String,
    watcher: String,
}

impl Tab {
    /// All but the pipe is for the watcher.
    pub(super) fn open(
        pipe: &mut Pipe,
        key: &str,
        globals: &[String],
        draws: bool,
    ) -> io::Result<Self> {
        let deadline = Instant::now() + LONGEST_CHORE;
        let mut made = pipe.call("", "Target.createBrowserContext", json!({}), deadline)?;
        let context = made["browserContextId"].take();
        let no_downloads = json!({ "behavior": "deny", "browserContextId": context });
        pipe.send("", "Browser.setDownloadBehavior", no_downloads)?;
        let blank = json!({ "url": "about:blank", "browserContextId": context });
        let target = pipe.call("", "Target.createTarget", blank, deadline)?["targetId"].take();
        let attach = json!({ "targetId": target, "flatten": true });
        let attached = pipe.call("", "Target.attachToTarget", attach, deadline)?;
        let session = attached["sessionId"].as_str().unwrap_or_default().to_owned();

        let watcher = watcher_with(&json!({ "key": key, "globals": globals, "draws": draws }));
        let tab = Self { context, target, session, watcher };
        let screen =
            json!({ "width": 1280, "height": 720, "deviceScaleFactor": 1, "mobile": false });
        pipe.send(&tab.session, "Emulation.setDeviceMetricsOverride", screen)?;
        // It could not be turned on later, in a page that hangs.
        pipe.send(&tab.session, "Debugger.enable", json!({ "maxScriptsCacheSize": 0 }))?;
        pipe.send(&tab.session, "Debugger.setBreakpointsActive", json!({ "active": false }))?;
        tab.watch(pipe, &tab.session, true)?;
        // A navigation that overtakes the commands above would go unwatched.
        pipe.call(&tab.session, "Page.getFrameTree", json!({}), deadline)?;
        Ok(tab)
    }

    /// Has a frame or a worker tell of its events, and the same for those that it starts.
    pub(super) fn watch(&self, pipe: &mut Pipe, session: &str, is_frame: bool) -> io::Result<()> {
        let attach = json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true });
        let of_frames = [
            ("Page.enable", json!({})),
            ("Fetch.enable", json!({})),
            ("Page.addScriptToEvaluateOnNewDocument", json!({ "source": self.watcher })),
        ];
        let of_all = [
            ("Runtime.enable", json!({})),
            ("Log.enable", json!({})),
            ("Target.setAutoAttach", attach),
            ("Runtime.runIfWaitingForDebugger", json!({})),
        ];
        let mut commands = of_frames.into_iter().filter(|_| is_frame).chain(of_all);
        commands.try_for_each(|(method, params)| pipe.send(session, method, params).map(drop))
    }

    pub(super) fn close(self, pipe: &mut Pipe) -> io::Result<()> {
        let context = json!({ "browserContextId": self.context });
        pipe.call("", "Target.disposeBrowserContext", context, Instant::now() + LONGEST_CHORE)
            .map(drop)
    }
}

fn watcher_with(options: &Value) -> String {
    let lines =
        WATCHER.iter().flat_map(|file| file.lines()).filter(|it| !it.starts_with("import "));
    let code: Vec<_> = lines.map(|line| line.trim_start_matches("export ")).collect();
    let code = code.join("\n").replacen("\"OPTIONS\"", &json!(options.to_string()).to_string(), 1);
    format!("(() => {{ 'use strict';\n{code}\n}})()")
}

/// Gives a paused request its answer.
pub(super) fn respond(
    pipe: &mut Pipe,
    session: &str,
    request: Value,
    answer: Answer,
) -> io::Result<()> {
    let (status, header, body) = match answer {
        Answer::Content { content_type, body } => (200, Some(("Content-Type", content_type)), body),
        Answer::Moved(location) => (302, Some(("Location", location)), Vec::new()),
        Answer::NotFound => (404, Some(("Content-Type", "text/plain".into())), "Not found".into()),
        Answer::NoContent => (204, None, Vec::new()),
        Answer::Hold => return Ok(()),
        Answer::Fail => {
            let failure = json!({ "requestId": request, "errorReason": "Failed" });
            return pipe.send(session, "Fetch.failRequest", failure).map(drop);
        }
    };
    let always =
        [("Access-Control-Allow-Origin", "*".into()), ("Content-Security-Policy", SANDBOX.into())];
    let headers =
        header.into_iter().chain(always).map(|(name, it)| json!({ "name": name, "value": it }));
    let headers: Vec<_> = headers.collect();
    let mut response =
        json!({ "requestId": request, "responseCode": status, "responseHeaders": headers });
    response["body"] = BASE64_STANDARD.encode(body).into();
    pipe.send(session, "Fetch.fulfillRequest", response).map(drop)
}

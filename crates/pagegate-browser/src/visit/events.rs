//! Answers the browser while a page runs.

use std::collections::HashSet;
use std::io;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::Task;
use super::limits::{LOOK_INTERVAL, Limits, OLDEST_USAGE, Stop};
use super::log::{Kind, Log};
use super::tab::{Tab, respond};
use crate::chromium::{Instance, Message};
use crate::serve::{Answer, Purpose, Server};

/// A game that asks until it gets the right answer never gets it here.
const MOST_DIALOGS: usize = 50;

/// One page in its tab.
pub(super) struct Running<'a, 's> {
    pub(super) instance: &'a mut Instance,
    pub(super) server: &'a mut Server<'s>,
    pub(super) tab: Tab,
    pub(super) key: String,
    /// The tab's, and those of its frames and workers.
    sessions: HashSet<String>,
    pub(super) log: Log,
    pub(super) limits: Limits<'a>,
    next_look: Instant,
    /// The id of the latest call, and its result once that has come.
    awaited: u64,
    answer: Option<Value>,
    /// Each with its session.
    held: Vec<(String, Value)>,
    dialogs: usize,
    has_asked_for_page: bool,
    has_committed: bool,
    pub(super) has_loaded: bool,
    /// How often the page has been given code or data, which it may have yet to use.
    pub(super) arrivals: usize,
    pub(super) paused: Option<Value>,
}

impl<'a, 's> Running<'a, 's> {
    pub(super) fn open(
        instance: &'a mut Instance,
        server: &'a mut Server<'s>,
        task: Task<'a>,
    ) -> io::Result<Self> {
        let key = format!("_{}", uuid::Uuid::new_v4().simple());
        let tab = Tab::open(&mut instance.pipe, &key, &task.settings.globals, task.draws)?;
        instance.pages += 1;
        let at_start = instance.usage(Duration::ZERO);
        let limits = Limits::new(&task.settings.browser, at_start, task.is_interrupted);
        Ok(Self {
            instance,
            server,
            sessions: [tab.session.clone()].into(),
            tab,
            key,
            log: Log::default(),
            limits,
            next_look: Instant::now() + LOOK_INTERVAL,
            awaited: 0,
            answer: None,
            held: Vec::new(),
            dialogs: 0,
            has_asked_for_page: false,
            has_committed: false,
            has_loaded: false,
            arrivals: 0,
            paused: None,
        })
    }

    /// A command for the tab. Its result is null if it failed.
    pub(super) fn call(&mut self, method: &str, params: Value) -> Result<Value, Stop> {
        self.awaited = self.instance.pipe.send(&self.tab.session, method, params)?;
        self.until(|it| it.answer.is_some())?;
        Ok(self.answer.take().unwrap_or_default())
    }

    pub(super) fn until(&mut self, is_done: impl Fn(&Self) -> bool) -> Result<(), Stop> {
        while !is_done(self) {
            if let Some(message) = self.instance.pipe.receive(self.next_look)? {
                self.take(message)?;
                continue;
            }
            self.next_look = Instant::now() + LOOK_INTERVAL;
            self.limits.check(&self.instance.usage(OLDEST_USAGE))?;
        }
        Ok(())
    }

    fn take(&mut self, message: Message) -> Result<(), Stop> {
        let Message { id, result, method, mut params, session_id: session, .. } = message;
        if !self.sessions.contains(&session) {
            return Ok(());
        }
        let is_tab = session == self.tab.session;
        match &*method {
            "" if id == Some(self.awaited) => self.answer = Some(result),
            "Fetch.requestPaused" => self.serve(session, params)?,
            "Runtime.exceptionThrown" => {
                self.log.add_exception(&session, &params["exceptionDetails"])
            }
            "Runtime.exceptionRevoked" => self.log.revoke_exception(&session, &params),
            "Runtime.consoleAPICalled" => {
                self.log.add_console(&params, &self.key);
                self.release_if_awaited()?;
            }
            "Log.entryAdded" => self.log.add_complaint(&params["entry"]),
            "Page.frameNavigated" if params["frame"]["id"] == self.tab.target => {
                self.has_committed = self.has_asked_for_page;
            }
            // Unlike the load event, this also comes after `window.stop()`.
            "Page.frameStoppedLoading" if params["frameId"] == self.tab.target => {
                self.has_loaded |= self.has_committed;
            }
            "Page.loadEventFired" if is_tab => self.has_loaded |= self.has_committed,
            "Page.javascriptDialogOpening" => self.dismiss(&session, &params)?,
            "Target.attachedToTarget" => {
                let child = params["sessionId"].as_str().unwrap_or_default().to_owned();
                let is_frame = params["targetInfo"]["type"] == "iframe";
                self.tab.watch(&mut self.instance.pipe, &child, is_frame)?;
                self.sessions.insert(child);
                self.arrivals += 1;
            }
            "Inspector.targetCrashed" => return Err(Stop::Crashed),
            "Debugger.scriptParsed" => self.log.add_script(&params),
            "Debugger.paused" => self.paused = Some(params["callFrames"].take()),
            _ => {}
        }
        Ok(())
    }

    fn serve(&mut self, session: String, mut params: Value) -> io::Result<()> {
        let id = params["requestId"].take();
        let purpose = Purpose::of(&params);
        let [url, method] =
            ["url", "method"].map(|it| params["request"][it].as_str().unwrap_or_default());
        let is_page = purpose == Purpose::Frame && params["frameId"] == self.tab.target;
        let fetching = self.server.fetching;
        let answer = if is_page && std::mem::replace(&mut self.has_asked_for_page, true) {
            self.log.add(Kind::Leaves, Vec::new());
            Answer::NoContent
        } else {
            let goes_on =
                || self.limits.check_all_but_time(&self.instance.usage(OLDEST_USAGE)).is_ok();
            self.server.answer(url, method, purpose, &goes_on)
        };
        self.limits.extend(self.server.fetching - fetching);
        match answer {
            Answer::Hold => self.held.push((session.clone(), id.clone())),
            _ if matches!(purpose, Purpose::Script | Purpose::Data) => self.arrivals += 1,
            _ => {}
        }
        respond(&mut self.instance.pipe, &session, id, answer)?;
        self.release_if_awaited()
    }

    /// A request cannot be held if the page's code stands still for it.
    fn release_if_awaited(&mut self) -> io::Result<()> {
        if self.held.is_empty() || !self.log.has(&Kind::Waits) {
            return Ok(());
        }
        self.log.add(Kind::Lacks { what: "the answer to a request".to_owned() }, Vec::new());
        let pipe = &mut self.instance.pipe;
        self.held.drain(..).try_for_each(|(session, id)| respond(pipe, &session, id, Answer::Fail))
    }

    fn dismiss(&mut self, session: &str, dialog: &Value) -> Result<(), Stop> {
        self.dialogs += 1;
        if dialog["type"] == "prompt" {
            self.log.add(Kind::Lacks { what: "a person's answer".to_owned() }, Vec::new());
        }
        if self.dialogs > MOST_DIALOGS {
            return Err(Stop::KeepsAsking);
        }
        let answer = json!({ "accept": true, "promptText": dialog["defaultPrompt"].as_str().unwrap_or_default() });
        self.instance.pipe.send(session, "Page.handleJavaScriptDialog", answer)?;
        Ok(())
    }
}

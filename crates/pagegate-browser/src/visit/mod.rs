//! Loads one page, lets it settle, and writes down what happened.

mod events;
mod limits;
mod log;
mod pulse;
mod tab;

use std::io::Cursor;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use pagegate_core::{BrowserSettings, Settings};
use serde::Deserialize;
use serde_json::json;

use self::events::Running;
pub(crate) use self::limits::LOOK_INTERVAL;
use self::limits::Stop;
pub(crate) use self::log::{Call, Event, Kind, Log, Script, is_about_json};
use crate::chromium::Instance;
use crate::serve::Server;

/// A page settles again if code or data came meanwhile, so that a slow disk changes no verdict.
const MOST_ROUNDS: u32 = 4;
/// For each question that is put to a page once its verdict stands.
const LONGEST_QUESTION: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub(crate) settings: &'a Settings,
    /// A script to run after the load event.
    pub(crate) probe: Option<&'a str>,
    pub(crate) is_interrupted: &'a AtomicBool,
    /// Whether WebGL draws, which only a screenshot needs.
    pub(crate) draws: bool,
}

/// Apart from fetching.
pub(crate) fn longest(settings: &BrowserSettings) -> Duration {
    let own = (settings.timeout.0 + settings.settle.0 * MOST_ROUNDS) * limits::MOST_STRETCH;
    own + 2 * (tab::LONGEST_CHORE + LONGEST_QUESTION)
}

/// The error is a failure of the browser, and not of the page.
pub(crate) fn load(
    instance: &mut Instance,
    server: &mut Server<'_>,
    task: Task<'_>,
) -> Result<Log, String> {
    let settings = &task.settings.browser;
    let mut page = Running::open(instance, server, task).map_err(|error| error.to_string())?;
    let (kind, calls) = match page.settle(task) {
        Ok(shows_text) => return Ok(page.finish(shows_text, settings)),
        Err(Stop::Failed(error)) => return Err(error.to_string()),
        Err(Stop::KeepsAsking) => (Kind::KeepsAsking, Vec::new()),
        Err(Stop::Crashed) => (Kind::Crashed("the page crashed its tab".to_owned()), Vec::new()),
        Err(Stop::OutOfMemory) => {
            let cause = format!("the page takes more than {} MB of memory", settings.memory_mb);
            (Kind::Crashed(cause), page.calls_now(Duration::from_millis(300)))
        }
        Err(Stop::OutOfTime) if page.log.pulse.goes_on(Instant::now()) => {
            (Kind::Slow(settings.timeout), Vec::new())
        }
        Err(Stop::OutOfTime) => (Kind::Hung(settings.timeout), page.calls_now(LONGEST_QUESTION)),
    };
    page.log.add(kind, calls);
    Ok(page.log)
}

impl Running<'_, '_> {
    /// Says whether the page shows text.
    fn settle(&mut self, task: Task<'_>) -> Result<bool, Stop> {
        let settle = task.settings.browser.settle;
        let url = self.server.page_url();
        if let Some(cause) =
            self.call("Page.navigate", json!({ "url": url }))?["errorText"].as_str()
        {
            return Err(std::io::Error::other(format!("it did not open the page: {cause}")).into());
        }
        self.until(|it| it.has_loaded)?;
        if let Some(probe) = task.probe {
            self.call("Runtime.evaluate", json!({ "expression": probe }))?;
        }
        let expression = format!("{}({})", self.key, settle.0.as_millis());
        let mut shows_text = false;
        for _ in 0..MOST_ROUNDS {
            let arrivals = self.arrivals;
            self.limits.extend(settle.0);
            let settled = self.call(
                "Runtime.evaluate",
                json!({ "expression": expression, "awaitPromise": true }),
            )?;
            let Some(answer) = settled["result"]["value"].as_bool() else {
                self.log.add(Kind::Unwatched, Vec::new());
                break;
            };
            shows_text = answer;
            if self.arrivals == arrivals {
                break;
            }
        }
        Ok(shows_text)
    }

    /// What happens from here on is past the settling time, and does not count.
    fn finish(mut self, shows_text: bool, settings: &BrowserSettings) -> Log {
        let mut log = std::mem::take(&mut self.log);
        let (mut is_sound, skipped_drawing) = (true, log.has(&Kind::Draws));
        let mut ask = |page: &mut Self, method, params| {
            page.limits.renew(LONGEST_QUESTION);
            page.call(method, params).inspect_err(|_| is_sound = false).unwrap_or_default()
        };
        if !skipped_drawing && (settings.takes_screenshot || !shows_text) {
            let taken = ask(
                &mut self,
                "Page.captureScreenshot",
                json!({ "optimizeForSpeed": !settings.takes_screenshot }),
            );
            log.screenshot = taken["data"].as_str().and_then(|it| BASE64_STANDARD.decode(it).ok());
        }
        if !shows_text && log.screenshot.as_deref().and_then(is_one_colour) == Some(true) {
            log.add(Kind::Blank, Vec::new());
        }
        log.left_browser_sound = is_sound && self.tab.close(&mut self.instance.pipe).is_ok();
        log
    }

    /// Where the page's code is at this moment, if it can be stopped within `time`.
    fn calls_now(&mut self, time: Duration) -> Vec<Call> {
        self.limits.renew(time);
        let paused = (self.call("Debugger.setBreakpointsActive", json!({ "active": true })))
            .and_then(|_| self.call("Debugger.pause", json!({})))
            .and_then(|_| self.until(|it| it.paused.is_some()));
        let frames = paused.ok().and(self.paused.take()).unwrap_or_default();
        let call = |frame: &serde_json::Value| {
            let call = Call::deserialize(&frame["location"]).ok()?;
            let url =
                self.log.scripts.get(&call.script_id).map(|it| it.url.clone()).unwrap_or_default();
            Some(Call { url, function_name: frame["functionName"].as_str()?.to_owned(), ..call })
        };
        frames.as_array().into_iter().flatten().filter_map(call).collect()
    }
}

fn is_one_colour(image: &[u8]) -> Option<bool> {
    let mut reader = png::Decoder::new(Cursor::new(image)).read_info().ok()?;
    let mut bytes = vec![0; reader.output_buffer_size()?];
    let width = reader.next_frame(&mut bytes).ok()?.color_type.samples();
    Some(bytes[width..] == bytes[..bytes.len() - width])
}

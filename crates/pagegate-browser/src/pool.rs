//! The browsers that are running. Each has one page at a time, so that a page which spins or eats
//! memory is known, and harms no other.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pagegate_contract::DiagnosticCode;
use pagegate_core::{Browser, BrowserSettings, Observation, Settings};
use pagegate_model::{Dependence, Site};
use pagegate_syntax::Fault;

use crate::chromium::{self, Instance};
use crate::serve::{self, Cdns, Server};
use crate::visit::{self, Kind, Log, Task};

/// Each costs some 200 MB.
const MOST_INSTANCES: usize = 8;
/// A page gets another try if the browser itself fails, which an earlier page may have caused.
const TRIES: u32 = 2;

/// The user's Chromium. It starts with the first page, and is gone once this is dropped or the
/// process has ended. Threads can share it.
#[derive(Default)]
pub struct Chromium {
    instances: Mutex<Instances>,
    freed: Condvar,
    cdns: Arc<Cdns>,
    is_interrupted: AtomicBool,
    probe: Option<String>,
}

#[derive(Default)]
struct Instances {
    idle: Vec<Instance>,
    busy: usize,
}

/// The right to one instance.
struct Lease<'a> {
    pool: &'a Chromium,
    instance: Option<Instance>,
}

impl Chromium {
    /// Starts nothing yet.
    pub fn new() -> Arc<Self> {
        Arc::default()
    }

    /// One that also runs `script` in each page after its load event, as to press its buttons.
    pub fn with_probe(script: &str) -> Arc<Self> {
        Arc::new(Self { probe: Some(script.to_owned()), ..Self::default() })
    }

    /// How many pages it loads at once. Part of a page's time is spent waiting, so there are more
    /// than cores.
    pub fn lanes() -> usize {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        (2 * cores).min(MOST_INSTANCES)
    }

    /// The longest that one page can take, with the browser's start and the page's libraries.
    pub fn longest_load(settings: &BrowserSettings) -> Duration {
        (chromium::LONGEST_START + serve::LONGEST_FETCHING + visit::longest(settings)) * TRIES
    }

    /// Gives up the pages that are being loaded and all later ones. None of them passes.
    pub fn interrupt(&self) {
        self.is_interrupted.store(true, Ordering::Relaxed);
    }

    fn instances(&self) -> MutexGuard<'_, Instances> {
        self.instances.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn lease(&self) -> Lease<'_> {
        let lanes = Self::lanes();
        let waited = self.freed.wait_while(self.instances(), |it| it.busy >= lanes);
        let mut instances = waited.unwrap_or_else(PoisonError::into_inner);
        instances.busy += 1;
        Lease { pool: self, instance: instances.idle.pop() }
    }
}

impl Browser for Chromium {
    fn load(&self, site: &Site<'_>, settings: &Settings) -> Result<Observation, String> {
        let dependence = site.dependence();
        if dependence == Some(Dependence::Bundler) {
            let page = site.model.page().map_or(0, |(index, _)| index);
            let message = "this page needs its bundler, so it was not loaded in the browser";
            let fault = Fault::new(page, DiagnosticCode::BrowserInconclusive, 0..0, message);
            let faults = vec![fault.hint("build it, and check the page that the build writes")];
            return Ok(Observation { faults, ..Observation::default() });
        }
        let mut lease = self.lease();
        let task = Task {
            settings,
            probe: self.probe.as_deref(),
            is_interrupted: &self.is_interrupted,
            draws: false,
        };
        let (mut log, server) = lease.load(site, task)?;
        let (faults, other_files) = crate::faults::of(&log, site, &server, dependence.is_some());
        // The verdict is not to depend on whether a screenshot is wanted.
        let screenshot = match settings.browser.takes_screenshot {
            true if log.has(&Kind::Draws) => {
                lease.load(site, Task { draws: true, ..task })?.0.screenshot
            }
            true => log.screenshot.take(),
            false => None,
        };
        Ok(Observation { faults, other_files, screenshot })
    }
}

impl<'a> Lease<'a> {
    /// What happened, and the server that knows what the page asked for.
    fn load(&mut self, site: &'a Site<'a>, task: Task<'_>) -> Result<(Log, Server<'a>), String> {
        let (settings, mut failure) = (task.settings, String::new());
        for _ in 0..TRIES {
            let mut server = Server::new(site, settings, &self.pool.cdns)?;
            let kept = self.instance.take().filter(|it| it.suits(&settings.browser));
            let mut instance = kept.map_or_else(|| Instance::start(&settings.browser), Ok)?;
            match visit::load(&mut instance, &mut server, task) {
                Ok(log) => {
                    self.instance = log.left_browser_sound.then_some(instance);
                    return Ok((log, server));
                }
                Err(_) if task.is_interrupted.load(Ordering::Relaxed) => {
                    return Err("the page's load was interrupted".to_owned());
                }
                Err(cause) => failure = cause,
            }
        }
        Err(format!("the browser failed: {failure}"))
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let mut instances = self.pool.instances();
        instances.busy -= 1;
        instances.idle.extend(self.instance.take());
        self.pool.freed.notify_one();
    }
}

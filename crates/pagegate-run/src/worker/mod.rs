//! The worker's side of a Run: the process behind the hidden `pagegate worker` command.

mod acp;
mod children;
mod confinement;
mod output;
mod turn;

use std::{
    collections::BTreeSet,
    env,
    fs::File,
    io::{self, BufRead, BufReader, Write},
    os::fd::AsFd,
    path::Path,
    process,
    sync::{Arc, Weak},
    thread,
    time::Duration,
};

use pagegate_browser::Chromium;
use pagegate_contract::api::DeliverableValidation;
use pagegate_gate::{Candidate, Gate, Report};
use tokio::sync::mpsc;

use crate::{
    deliverable::Snapshot,
    protocol::{self, Answered, GateResult, Job, Message, Order, RunJob},
};

/// Does the one job that the host sends. `render` turns a report into text for
/// a host that shows it to a person.
pub fn main(render: fn(&Report) -> String) -> io::Result<()> {
    // Out of the host's session, Ctrl-C reaches the host alone, which then stops the Run in order.
    let _ = rustix::process::setsid();
    // The host starts /proc/self/exe, which `top` would list as "exe".
    #[cfg(target_os = "linux")]
    let _ = std::fs::write("/proc/self/comm", "pagegate");

    let mut host = BufReader::new(File::from(io::stdout().as_fd().try_clone_to_owned()?));
    let mut line = String::new();
    host.read_line(&mut line)?;
    let root = env::current_dir()?;
    let browser = Chromium::new();
    match serde_json::from_str(&line)? {
        Job::Run(job) => {
            let orders = listen(host, job.settings.settling_limit(), Arc::downgrade(&browser));
            run(&root, &job, orders, browser, render)
        }
        Job::Check { gate, deliverable } => {
            let _orders = listen(host, Duration::ZERO, Weak::new());
            if let Some(candidate) = deliverable.candidate(&root) {
                let report = Gate::new(gate).with_browser(browser).check(&candidate);
                send(&Message::GateResult(Box::new(GateResult::of(report))));
            }
            Ok(())
        }
        Job::Calls { gate } => {
            let (gate, mut orders) = (Gate::new(gate), listen(host, Duration::ZERO, Weak::new()));
            while let Some(Order::Call(call)) = orders.blocking_recv() {
                let (verb, input, options) = *call;
                // No browser outlives its call.
                let answer =
                    gate.clone().with_browser(Chromium::new()).answer(verb, input.clone(), options);
                let answer = answer.map(|it| Box::new(Answered::of(it, &input)));
                send(&Message::Answered(answer.map_err(|it| it.to_string())));
            }
            Ok(())
        }
    }
}

fn run(
    root: &Path,
    job: &RunJob,
    mut orders: mpsc::UnboundedReceiver<Order>,
    browser: Arc<Chromium>,
    render: fn(&Report) -> String,
) -> io::Result<()> {
    let before = Snapshot::take(root, job.entry_file.as_deref().map(Path::new));
    thread::sleep(before.time_until_distinct());
    let gate = job.gate.clone().map(|mut settings| {
        settings.browser.takes_screenshot = job.takes_screenshot;
        Gate::new(settings).with_cache(Arc::default())
    });

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let ending = runtime.block_on(turn::take(root, job, &before, &mut orders, || {
        gate.iter().for_each(warm_up);
    }))?;
    send(&Message::Settled(ending));

    loop {
        match orders.blocking_recv() {
            Some(Order::Gate) => break,
            Some(Order::Locate | Order::Call(_)) => {}
            Some(Order::Stop) | None => return Ok(()),
        }
    }
    let deliverable = before.deliverable();
    let candidate = deliverable.candidate(root);
    let validation = deliverable.validation(root, gate.as_ref());
    let wrote_nothing = deliverable.is_untouched();
    send(&Message::Located { entry: deliverable.entry, validation, wrote_nothing });
    if let (Some(gate), Some(candidate), DeliverableValidation::Valid) =
        (gate, candidate, validation)
    {
        let report = gate.with_browser(browser).fix(&candidate);
        if report.is_deliverable() {
            sync(root, &report.validation.result.checked_files);
        }
        let (at, rendered) = (protocol::monotonic_now(), job.render.then(|| render(&report)));
        send(&Message::GateResult(Box::new(GateResult { at, rendered, ..GateResult::of(report) })));
    }
    Ok(())
}

/// Whoever is told of a delivery must still find its files after a power cut.
fn sync(root: &Path, files: &[String]) {
    let names = files.iter().flat_map(|file| Path::new(file).ancestors());
    for name in names.collect::<BTreeSet<_>>() {
        File::open(root.join(name)).and_then(|file| file.sync_all()).ok();
    }
}

/// Pages in the gate's code while the agent works, so that the real check does not wait for it.
fn warm_up(gate: &Gate) {
    let page = "<!doctype html><title>a</title><p onclick='f()'>&amp;<script>\
        class A { b(c) { for (const d of c) if (/e/.test(d)) return [`${d}`, () => ({})]; } }\
        </script>";
    gate.check(&Candidate::in_memory("index.html", page.as_bytes().to_vec()));
}

/// Reads the host's orders on a thread. Once the host is gone nobody watches this process, so it
/// gives itself `patience` to finish and then exits, whatever it is doing. A page that is in the
/// `browser` is given up at once, as it is on a `Stop`.
fn listen(
    host: BufReader<File>,
    patience: Duration,
    browser: Weak<Chromium>,
) -> mpsc::UnboundedReceiver<Order> {
    let (sender, orders) = mpsc::unbounded_channel();
    thread::spawn(move || {
        let interrupt = || browser.upgrade().iter().for_each(|it| it.interrupt());
        for line in host.lines().map_while(Result::ok) {
            if let Ok(order) = serde_json::from_str(&line) {
                if matches!(order, Order::Stop) {
                    interrupt();
                }
                let _ = sender.send(order);
            }
        }
        interrupt();
        drop(sender);
        thread::sleep(patience);
        process::exit(1);
    });
    orders
}

/// A failure means that the host is gone. The worker learns that from the end of its orders,
/// and must still stop the agent.
fn send(message: &Message) {
    let _ = io::stdout().write_all(&protocol::line(message));
}

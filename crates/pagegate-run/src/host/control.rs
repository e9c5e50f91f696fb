//! How the owner of a Run reaches into it: to stop it, or to ask what it has touched.

use std::io;

use futures_util::future::select_all;
use tokio::{
    signal::unix::{SignalKind, signal},
    sync::{mpsc, oneshot, watch},
};

use crate::deliverable::Deliverable;

/// Why a Run is stopped early.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Cancel,
    Shutdown,
}

/// Asks what the agent has touched so far.
pub(super) type Question = oneshot::Sender<Deliverable>;

/// The owner's end.
#[derive(Debug)]
pub struct Control {
    stop: watch::Sender<Option<Stop>>,
    questions: mpsc::UnboundedSender<Question>,
}

/// The Run's end, for [`Runner::run`](super::Runner::run).
#[derive(Debug)]
pub struct Controls {
    pub(super) stop: StopSignal,
    pub(super) questions: mpsc::UnboundedReceiver<Question>,
}

#[derive(Debug)]
pub(super) struct StopSignal(watch::Receiver<Option<Stop>>);

pub fn control() -> (Control, Controls) {
    let (stop, stops) = watch::channel(None);
    let (asker, questions) = mpsc::unbounded_channel();
    (Control { stop, questions: asker }, Controls { stop: StopSignal(stops), questions })
}

/// Takes over Ctrl-C, SIGTERM and the terminal's hang-up. The future is ready at the first.
pub fn termination() -> io::Result<impl Future<Output = ()>> {
    let mut kinds = vec![SignalKind::interrupt(), SignalKind::terminate()];
    // Under `nohup` the hang-up is ignored, and a handler would undo that.
    kinds.extend(io::IsTerminal::is_terminal(&io::stderr()).then(SignalKind::hangup));
    let mut signals: Vec<_> = kinds.into_iter().map(signal).collect::<io::Result<_>>()?;
    Ok(async move {
        select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
    })
}

impl Control {
    /// The first reason stands. A Run whose gate has started is past stopping, unless its page
    /// is still in the browser.
    pub fn stop(&self, reason: Stop) {
        self.stop.send_modify(|stop| *stop = stop.or(Some(reason)));
    }

    /// What the agent has touched so far, or `None` once its turn is over.
    pub(super) async fn touched(&self) -> Option<Deliverable> {
        let (question, answer) = oneshot::channel();
        self.questions.send(question).ok()?;
        answer.await.ok()
    }
}

impl StopSignal {
    pub(super) fn reason(&self) -> Option<Stop> {
        *self.0.borrow()
    }

    pub(super) async fn wait(&mut self) -> Stop {
        match self.0.wait_for(Option::is_some).await.ok().and_then(|stop| *stop) {
            Some(reason) => reason,
            None => std::future::pending().await,
        }
    }
}

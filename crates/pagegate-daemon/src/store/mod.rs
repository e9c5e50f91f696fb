//! The SQLite store. One thread owns the connection and takes calls in order.

mod queries;
mod records;
mod reserve;
mod schema;

use std::{
    fs::File,
    iter,
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    sync::mpsc,
    thread,
};

pub(crate) use queries::{Event, RunKey};
pub use records::read_records;
use reserve::Reserve;
use rusqlite::Connection;
use tokio::sync::oneshot;

use crate::{
    Error,
    data_dir::{DATABASE, private_file},
};

pub(crate) struct Store {
    calls: mpsc::Sender<Call>,
}

/// Does its work, and gives the step that tells its caller.
type Call = Box<dyn FnOnce(&mut Database) -> Answer + Send>;
type Answer = Box<dyn FnOnce()>;

/// The calls that may share one sync.
const GROUP: usize = 256;

pub(crate) struct Database {
    connection: Connection,
    reserve: Reserve,
    /// Whether something was written that no client may hear of until it would survive a power cut.
    owes_sync: bool,
}

impl Store {
    pub(crate) fn open(data_dir: &Path) -> Result<Self, Error> {
        let path = data_dir.join(DATABASE);
        // SQLite gives its journal files the permissions of this one.
        private_file().open(&path).map_err(Error::at(&path))?;
        let mut connection = Connection::open(&path)?;
        schema::version(&connection)?;
        // In WAL mode a commit survives the death of the process without a sync of its own.
        connection.execute_batch(
            "PRAGMA auto_vacuum = INCREMENTAL;
             PRAGMA journal_mode = WAL;
             PRAGMA synchronous = NORMAL;
             PRAGMA journal_size_limit = 8388608;
             PRAGMA secure_delete = ON;
             PRAGMA foreign_keys = ON;",
        )?;
        schema::migrate(&mut connection)?;
        let database = Database { connection, reserve: Reserve::new(data_dir), owes_sync: false };
        let log = data_dir.join(format!("{DATABASE}-wal"));

        let (calls, queue) = mpsc::channel::<Call>();
        let serve = move || serve(database, &log, &queue);
        thread::Builder::new().name("store".into()).spawn(serve).map_err(Error::at(path))?;
        Ok(Self { calls })
    }

    /// Runs `call` on the store's thread. It runs alone, and to its end even if the caller is
    /// dropped, as a handler is when its client hangs up.
    pub(crate) async fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(&mut Database) -> T + Send + 'static,
    ) -> T {
        let (sender, result) = oneshot::channel();
        let _ = self.calls.send(Box::new(move |database| {
            let value = call(database);
            Box::new(move || drop(sender.send(value)))
        }));
        result.await.expect("a call on the store panicked")
    }
}

/// Runs the calls that are waiting. From the first that owes a sync, their answers wait for it.
fn serve(mut database: Database, log: &Path, queue: &mpsc::Receiver<Call>) {
    while let Ok(first) = queue.recv() {
        let mut withheld = Vec::new();
        for call in iter::once(first).chain(queue.try_iter()).take(GROUP) {
            // A panic costs its own caller, not the daemon.
            match catch_unwind(AssertUnwindSafe(|| call(&mut database))) {
                Ok(answer) if database.owes_sync => withheld.push(answer),
                Ok(answer) => answer(),
                Err(_) => {}
            }
        }
        // A commit is in the log, or else a checkpoint has synced it into the main file.
        if std::mem::take(&mut database.owes_sync)
            && let Err(error) = File::open(log).and_then(|log| log.sync_data())
        {
            tracing::warn!(%error, "cannot sync the store");
        }
        withheld.into_iter().for_each(|answer| answer());
    }
}

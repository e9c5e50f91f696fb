//! The SQLite store. One thread owns the connection and takes calls in order.

mod queries;
mod records;
mod reserve;
mod schema;

use std::{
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

type Call = Box<dyn FnOnce(&mut Database) + Send>;

pub(crate) struct Database {
    connection: Connection,
    reserve: Reserve,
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
             PRAGMA foreign_keys = ON;",
        )?;
        schema::migrate(&mut connection)?;
        let mut database = Database { connection, reserve: Reserve::new(data_dir) };

        let (calls, queue) = mpsc::channel::<Call>();
        let serve = move || {
            for call in queue {
                // A panic costs its own caller, not the daemon.
                let _ = catch_unwind(AssertUnwindSafe(|| call(&mut database)));
            }
        };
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
        let _ = self.calls.send(Box::new(move |database| drop(sender.send(call(database)))));
        result.await.expect("a call on the store panicked")
    }
}

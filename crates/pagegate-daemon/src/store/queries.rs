//! Everything that the daemon reads from and writes to its store.

use std::io;

use pagegate_contract::{
    RunStatus,
    api::{AgentOutput, AppConfig, CreateRun, ErrorDetail, EventKind, Project, Run, RunList},
    record::Record,
};
use pagegate_run::RunEnd;
use rusqlite::{
    Connection, OptionalExtension, Params, Result, Row, ToSql,
    types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef},
};
use serde::{Serialize, de::DeserializeOwned};

use super::Database;

/// The event data that one read returns, so that a slow client holds little memory.
const EVENT_BATCH_BYTES: usize = 128 * 1024;
const RUNS_ON_A_PAGE: usize = 500;
/// The Runs that one call prunes, so that others get their turn on the store's thread.
const PRUNE_BATCH: u32 = 200;

/// A Run's row number, which its events refer to.
pub(crate) type RunKey = i64;

pub(crate) struct Event {
    pub(crate) id: i64,
    pub(crate) kind: String,
    pub(crate) data: String,
}

impl Database {
    pub(crate) fn app_config(&self) -> Result<AppConfig> {
        Ok(self.document("SELECT config FROM app_config", [])?.unwrap_or_default())
    }

    pub(crate) fn set_app_config(&mut self, config: &AppConfig) -> Result<()> {
        self.owes_sync = true;
        execute(&self.connection, "REPLACE INTO app_config VALUES (1, ?)", [Json(config)])
    }

    /// The project of this id in any letter case.
    pub(crate) fn project(&self, id: &str) -> Result<Option<Project>> {
        self.document("SELECT project FROM projects WHERE id = ?", [id])
    }

    pub(crate) fn insert_project(&mut self, project: &Project) -> Result<()> {
        self.owes_sync = true;
        execute(
            &self.connection,
            "INSERT INTO projects VALUES (?, ?)",
            (&project.id, Json(project)),
        )
    }

    pub(crate) fn has_open_run(&self, project_id: &str) -> Result<bool> {
        let sql = "SELECT 1 FROM runs WHERE project_id = ? AND terminal_at IS NULL";
        self.connection.prepare_cached(sql)?.exists([project_id])
    }

    /// Says how many Runs went with it.
    pub(crate) fn delete_project(&mut self, id: &str) -> Result<usize> {
        let transaction = self.connection.transaction()?;
        let count = transaction.execute("DELETE FROM runs WHERE project_id = ?", [id])?;
        transaction.execute("DELETE FROM projects WHERE id = ?", [id])?;
        transaction.commit()?;
        self.owes_sync = true;
        self.shrink().and_then(|()| self.checkpoint()).ok();
        Ok(count)
    }

    pub(crate) fn run(&self, id: &str) -> Result<Option<Run>> {
        self.document("SELECT run FROM runs WHERE id = ?", [id])
    }

    pub(crate) fn allows_spans(&self) -> bool {
        self.app_config().is_ok_and(|config| config.telemetry.metrics != Some(false))
    }

    pub(crate) fn insert_record(&self, record: &Record) -> Result<()> {
        let mut insert =
            self.connection.prepare_cached("INSERT INTO records (at, record) VALUES (?, ?)")?;
        insert.execute((integer(record.at.unwrap_or_default()), Json(record))).map(drop)
    }

    pub(crate) fn runs(&self, project_id: Option<String>, after: u64) -> Result<RunList> {
        let mut query = self.connection.prepare_cached(match project_id {
            Some(_) => "SELECT key, run FROM runs WHERE project_id = ?1 AND key > ?2 ORDER BY key",
            None => "SELECT key, run FROM runs WHERE key > ?2 ORDER BY key",
        })?;
        let mut rows = query.query_map((project_id, integer(after)), keyed_run)?;
        let (keys, runs): (Vec<_>, _) =
            rows.by_ref().take(RUNS_ON_A_PAGE).collect::<Result<_>>()?;
        let next = keys.last().filter(|_| rows.next().is_some()).map(|key| key.unsigned_abs());
        Ok(RunList { runs, next })
    }

    pub(crate) fn run_key(&self, id: &str) -> Result<Option<RunKey>> {
        let mut query = self.connection.prepare_cached("SELECT key FROM runs WHERE id = ?")?;
        query.query_row([id], |row| row.get(0)).optional()
    }

    /// The id of the Run that was made under this `clientRequestId`, and its request's hash.
    pub(crate) fn earlier_request(&self, request_id: &str) -> Result<Option<(String, String)>> {
        self.connection
            .prepare_cached("SELECT id, request_hash FROM runs WHERE client_request_id = ?")?
            .query_row([request_id], |row| row.try_into())
            .optional()
    }

    /// Fails while the disk is full.
    pub(crate) fn make_room_for_terminals(&mut self) -> io::Result<()> {
        self.reserve.hold()
    }

    pub(crate) fn insert_run(&self, run: &Run, request: &CreateRun, hash: &str) -> Result<RunKey> {
        execute(
            &self.connection,
            "INSERT INTO runs (id, project_id, client_request_id, request_hash, run)
             VALUES (?, ?, ?, ?, ?)",
            (&run.id, &run.project_id, &request.client_request_id, hash, Json(run)),
        )?;
        Ok(self.connection.last_insert_rowid())
    }

    /// Marks a queued Run as running.
    pub(crate) fn start_run(&mut self, key: RunKey, run: &Run) -> Result<()> {
        let run = Run { status: RunStatus::Running, ..run.clone() };
        let transaction = self.connection.transaction()?;
        update_run(&transaction, key, &run)?;
        insert_event(&transaction, key, EventKind::Start, &run)?;
        transaction.commit()
    }

    /// Stores a piece of an agent's output, and says whether it could. On a full disk it is
    /// dropped, which leaves the last of the space to terminals.
    pub(crate) fn add_output(&mut self, key: RunKey, output: &AgentOutput) -> bool {
        self.reserve.hold().is_ok()
            && insert_event(&self.connection, key, EventKind::Agent, output).is_ok()
    }

    /// Stores a Run's terminal with its last events, all or nothing. If that fails, it is tried
    /// again in the space that was held back for it.
    pub(crate) fn finish_run(&mut self, key: RunKey, run: &Run, end: &RunEnd) -> Result<Run> {
        self.write_terminal(key, run.clone(), end).or_else(|_| {
            self.reserve.release();
            self.write_terminal(key, run.clone(), end)
        })
    }

    fn write_terminal(&mut self, key: RunKey, mut run: Run, end: &RunEnd) -> Result<Run> {
        end.conclude(&mut run);
        let transaction = self.connection.transaction()?;
        update_run(&transaction, key, &run)?;
        let validation = run.deliverable_syntax_validation.iter();
        for diagnostic in validation.flat_map(|validation| &validation.result.diagnostics) {
            insert_event(&transaction, key, EventKind::Diagnostic, diagnostic)?;
        }
        if let Some((code, message)) = run.error_code.zip(run.error.clone()) {
            insert_event(&transaction, key, EventKind::Error, &ErrorDetail { code, message })?;
        }
        insert_event(&transaction, key, EventKind::End, &run)?;
        transaction.commit()?;
        self.owes_sync = true;
        Ok(run)
    }

    pub(crate) fn unfinished_runs(&self) -> Result<Vec<(RunKey, Run)>> {
        self.connection
            .prepare("SELECT key, run FROM runs WHERE terminal_at IS NULL")?
            .query_map([], keyed_run)?
            .collect()
    }

    /// The next few events of a Run.
    pub(crate) fn events_after(&self, key: RunKey, id: i64) -> Result<Vec<Event>> {
        let mut query = self.connection.prepare_cached(
            "SELECT id, kind, data FROM events WHERE run = ? AND id > ? ORDER BY id",
        )?;
        let mut rows = query.query([key, id])?;
        let (mut events, mut bytes) = (Vec::new(), 0);
        while bytes < EVENT_BATCH_BYTES
            && let Some(row) = rows.next()?
        {
            let event = Event { id: row.get(0)?, kind: row.get(1)?, data: row.get(2)? };
            bytes += event.data.len();
            events.push(event);
        }
        Ok(events)
    }

    /// Deletes some of the Runs whose terminal is before this time, and says how many.
    pub(crate) fn prune(&self, before_ms: u64) -> Result<usize> {
        let count = self.connection.execute(
            "DELETE FROM runs WHERE key IN (SELECT key FROM runs WHERE terminal_at < ? LIMIT ?)",
            (integer(before_ms), PRUNE_BATCH),
        )? + self.connection.execute(
            "DELETE FROM records WHERE key IN (SELECT key FROM records WHERE at < ? LIMIT ?)",
            (integer(before_ms), PRUNE_BATCH),
        )?;
        self.shrink()?;
        Ok(count)
    }

    /// Each step of this statement gives one free page back to the file system.
    fn shrink(&self) -> Result<()> {
        self.connection.pragma_query(None, "incremental_vacuum", |_| Ok(()))
    }

    /// Syncs the store and leaves all of it in the main file. Until then the log has deleted text.
    pub(crate) fn checkpoint(&self) -> Result<()> {
        self.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")
    }

    fn document<T: DeserializeOwned>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        let mut query = self.connection.prepare_cached(sql)?;
        query.query_row(params, |row| Ok(row.get::<_, Json<T>>(0)?.0)).optional()
    }
}

fn keyed_run(row: &Row<'_>) -> Result<(RunKey, Run)> {
    Ok((row.get(0)?, row.get::<_, Json<Run>>(1)?.0))
}

fn update_run(connection: &Connection, key: RunKey, run: &Run) -> Result<()> {
    execute(
        connection,
        "UPDATE runs SET run = ?, terminal_at = ? WHERE key = ?",
        (Json(run), run.terminal_at.map(integer), key),
    )
}

fn insert_event(
    connection: &Connection,
    key: RunKey,
    kind: EventKind,
    data: &impl Serialize,
) -> Result<()> {
    execute(
        connection,
        "INSERT INTO events
         VALUES (?1, 1 + coalesce((SELECT max(id) FROM events WHERE run = ?1), 0), ?2, ?3)",
        (key, <&str>::from(kind), Json(data)),
    )
}

fn execute(connection: &Connection, sql: &str, params: impl Params) -> Result<()> {
    connection.prepare_cached(sql)?.execute(params).map(drop)
}

/// SQLite's integers are signed.
pub(super) fn integer(number: u64) -> i64 {
    i64::try_from(number).unwrap_or(i64::MAX)
}

/// A column that holds a value as JSON text.
pub(super) struct Json<T>(pub(super) T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, column: Assign) -> Result<()> {
        let text = serde_json::to_string(&self.0);
        text.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?
            .into_sql(column)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}

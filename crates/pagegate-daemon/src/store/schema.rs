//! The store's tables. SQLite's `user_version` is the number of migrations applied.

use rusqlite::Connection;

use crate::Error;

/// Append only: a released migration has run on somebody's data.
const MIGRATIONS: &[&str] = &[
    "
    CREATE TABLE app_config (
        only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
        config TEXT NOT NULL
    ) STRICT;
    CREATE TABLE projects (
        -- Ids that differ only in case would share a folder on macOS.
        id TEXT PRIMARY KEY COLLATE NOCASE,
        project TEXT NOT NULL
    ) STRICT;
    CREATE TABLE runs (
        key INTEGER PRIMARY KEY AUTOINCREMENT,
        id TEXT NOT NULL UNIQUE,
        project_id TEXT NOT NULL REFERENCES projects COLLATE NOCASE,
        client_request_id TEXT UNIQUE,
        request_hash TEXT NOT NULL,
        -- Held only while the Run is queued.
        message TEXT,
        terminal_at INTEGER,
        run TEXT NOT NULL
    ) STRICT;
    CREATE INDEX runs_by_terminal ON runs (terminal_at);
    CREATE INDEX runs_by_project ON runs (project_id);
    CREATE TABLE events (
        run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
        id INTEGER NOT NULL,
        kind TEXT NOT NULL,
        data TEXT NOT NULL,
        PRIMARY KEY (run, id)
    ) STRICT;
",
    "
    ALTER TABLE runs DROP COLUMN message;
",
    "
    -- Of POST /api/fix, which makes no Run.
    CREATE TABLE records (
        key INTEGER PRIMARY KEY,
        at INTEGER NOT NULL,
        record TEXT NOT NULL
    ) STRICT;
    CREATE INDEX records_by_time ON records (at);
",
];

/// The first version that has the table `records`.
pub(super) const WITH_RECORDS: usize = 3;

pub(super) fn migrate(connection: &mut Connection) -> Result<(), Error> {
    // Version 1 left deleted messages in its free pages and its log. No transaction can vacuum.
    if version(connection)? == 1 {
        connection.execute_batch(
            "UPDATE runs SET message = NULL WHERE message IS NOT NULL;
             VACUUM;
             PRAGMA wal_checkpoint(TRUNCATE);",
        )?;
    }
    apply(connection, MIGRATIONS)
}

/// The store's version, if this build can read it.
pub(super) fn version(connection: &Connection) -> Result<usize, Error> {
    known_version(connection, MIGRATIONS.len())
}

fn known_version(connection: &Connection, known: usize) -> Result<usize, Error> {
    let found: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let found = found as usize;
    if found > known { Err(Error::NewerStore { found, known }) } else { Ok(found) }
}

fn apply(connection: &mut Connection, migrations: &[&str]) -> Result<(), Error> {
    let applied = known_version(connection, migrations.len())?;
    for (version, migration) in (1_u32..).zip(migrations).skip(applied) {
        let transaction = connection.transaction()?;
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", version)?;
        transaction.commit()?;
    }
    Ok(())
}

#[test]
fn a_migration_keeps_rows_applies_once_and_is_all_or_nothing() {
    let mut connection = Connection::open_in_memory().unwrap();
    migrate(&mut connection).unwrap();
    connection.execute("INSERT INTO projects VALUES ('a', '{}')", []).unwrap();
    let next = "ALTER TABLE projects ADD COLUMN owner TEXT DEFAULT 'me';";

    let broken = format!("{next} NONSENSE;");
    assert!(apply(&mut connection, &[MIGRATIONS, &[&broken]].concat()).is_err());
    assert_eq!(version(&connection).unwrap(), MIGRATIONS.len());

    for _ in 0..2 {
        apply(&mut connection, &[MIGRATIONS, &[next]].concat()).unwrap();
    }
    let owner = connection.query_row("SELECT owner FROM projects", [], |row| row.get(0));
    assert_eq!(owner, Ok("me".to_owned()));
    assert!(matches!(migrate(&mut connection), Err(Error::NewerStore { .. })));
}

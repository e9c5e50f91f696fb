//! Reads outcome records out of a data folder, whether or not a daemon is using it.

use std::{io, path::Path};

use pagegate_contract::{api::Run, record::Record};
use pagegate_core::record_of_run;
use rusqlite::{Connection, OpenFlags, Row};

use super::{
    queries::{Json, integer},
    schema,
};
use crate::{Error, data_dir::DATABASE};

/// Gives `each` the record of every Run and every fix that ended at or after `since_ms` and before
/// `until_ms`, oldest first.
pub fn read_records(
    data_dir: &Path,
    since_ms: Option<u64>,
    until_ms: Option<u64>,
    mut each: impl FnMut(Record) -> io::Result<()>,
) -> Result<(), Error> {
    let path = data_dir.join(DATABASE);
    if !path.try_exists().map_err(Error::at(&path))? {
        return Err(Error::NoStore(data_dir.to_owned()));
    }
    let connection = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let version = schema::version(&connection)?;
    if version == 0 {
        return Ok(());
    }
    let runs = "SELECT run, FALSE, terminal_at, key FROM runs WHERE terminal_at >= ?1 AND terminal_at < ?2";
    let calls = "UNION ALL SELECT record, TRUE, at, key FROM records WHERE at >= ?1 AND at < ?2";
    let calls = if version < schema::WITH_RECORDS { "" } else { calls };
    let mut query = connection.prepare(&format!("{runs} {calls} ORDER BY 3, 4"))?;
    let bounds = [since_ms.map_or(0, integer), until_ms.map_or(i64::MAX, integer)];
    let record_in = |row: &Row<'_>| match row.get(1)? {
        true => row.get(0).map(|Json(record)| record),
        false => row.get(0).map(|Json::<Run>(run)| record_of_run(&run)),
    };
    for record in query.query_map(bounds, record_in)? {
        each(record?).map_err(Error::Consumer)?;
    }
    Ok(())
}

//! Reads outcome records out of a data folder, whether or not a daemon is using it.

use std::{io, path::Path};

use pagegate_contract::{api::Run, record::Record};
use rusqlite::{Connection, OpenFlags};

use super::{
    queries::{Json, integer},
    schema,
};
use crate::{Error, data_dir::DATABASE, runs::record_of};

/// Gives `each` the record of every Run whose terminal is at or after `since_ms` and before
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
    if schema::version(&connection)? == 0 {
        return Ok(());
    }
    let mut query = connection.prepare(
        "SELECT run FROM runs WHERE terminal_at >= ? AND terminal_at < ? ORDER BY terminal_at, key",
    )?;
    let bounds = [since_ms.map_or(0, integer), until_ms.map_or(i64::MAX, integer)];
    for run in query.query_map(bounds, |row| row.get::<_, Json<Run>>(0))? {
        each(record_of(&run?.0)).map_err(Error::Consumer)?;
    }
    Ok(())
}

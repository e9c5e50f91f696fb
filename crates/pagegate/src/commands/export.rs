use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::ensure;
use jiff::{Timestamp, civil::DateTime, tz::TimeZone};
use pagegate_outcomes::Record;

use crate::config::default_data_dir;

/// Print the content-free record of each ended Run in a daemon's data folder
///
/// One line of JSON for each Run, oldest first. The daemon may be running.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  pagegate export > runs.jsonl                            Every Run
  pagegate export --since 7d | pagegate report            The last week's figures
  pagegate export --since 2027-01-01 --until 2027-02-01   One month")]
pub(crate) struct Args {
    /// The daemon's data folder [default: that of `pagegate serve`]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    #[command(flatten)]
    period: Period,
}

/// The times at which the wanted Runs ended.
#[derive(Debug, Default, clap::Args)]
pub(super) struct Period {
    /// Only Runs that ended at or after TIME: 2027-01-31, 2027-01-31T09:00+01:00, an age such as
    /// 7d, or epoch milliseconds. UTC unless it has an offset
    #[arg(long, value_name = "TIME", value_parser = epoch_milliseconds)]
    since: Option<u64>,
    /// Only Runs that ended before TIME
    #[arg(long, value_name = "TIME", value_parser = epoch_milliseconds)]
    until: Option<u64>,
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<crate::exit::Exit> {
        let data_dir = self.data_dir.unwrap_or_else(default_data_dir);
        let mut out = BufWriter::new(io::stdout().lock());
        self.period.read(&data_dir, |record| {
            serde_json::to_writer(&mut out, &record)?;
            writeln!(out)
        })?;
        out.flush()?;
        Ok(crate::exit::Exit::Deliverable)
    }
}

impl Period {
    pub(super) fn is_limited(&self) -> bool {
        self.since.or(self.until).is_some()
    }

    pub(super) fn bounds(&self) -> anyhow::Result<(Option<u64>, Option<u64>)> {
        let is_ordered = self.since.zip(self.until).is_none_or(|(since, until)| since <= until);
        ensure!(is_ordered, "--since is later than --until");
        Ok((self.since, self.until))
    }

    pub(super) fn read(
        &self,
        data_dir: &Path,
        each: impl FnMut(Record) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        let (since, until) = self.bounds()?;
        #[cfg(all(unix, feature = "daemon"))]
        return Ok(pagegate_daemon::read_records(data_dir, since, until, each)?);
        #[cfg(not(all(unix, feature = "daemon")))]
        {
            drop((each, since, until));
            anyhow::bail!("cannot read {}: {}", data_dir.display(), super::absent::CAUSE)
        }
    }
}

fn epoch_milliseconds(text: &str) -> Result<u64, &'static str> {
    /// Smaller numbers would be before 1974: they are epoch seconds, years or compact dates.
    const LEAST_MILLISECONDS: u64 = 100_000_000_000;
    match text.parse() {
        Ok(1..LEAST_MILLISECONDS) => {
            return Err("a number must be epoch milliseconds; write a date as 2027-01-31");
        }
        Ok(milliseconds) => return Ok(milliseconds),
        Err(_) => {}
    }
    let in_utc = || TimeZone::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok();
    let ago =
        || SystemTime::now().checked_sub(humantime::parse_duration(text).ok()?)?.try_into().ok();
    let time = text.parse::<Timestamp>().ok().or_else(in_utc).or_else(ago);
    let time =
        time.ok_or("expected a date (2027-01-31), a time, an age (7d) or epoch milliseconds")?;
    Ok(time.as_millisecond().try_into().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::epoch_milliseconds;

    #[test]
    fn each_form_of_a_time_is_read_and_an_ambiguous_number_is_not() {
        for time in ["2027-01-01", "2027-01-01 00:00", "2027-01-01T01:00+01:00", "1798761600000"] {
            assert_eq!(epoch_milliseconds(time), Ok(1_798_761_600_000), "{time}");
        }
        assert!(epoch_milliseconds("2d").unwrap() < epoch_milliseconds("47h").unwrap());
        for time in ["1798761600", "20270101", "01/02/2027", ""] {
            assert!(epoch_milliseconds(time).is_err(), "{time}");
        }
    }
}

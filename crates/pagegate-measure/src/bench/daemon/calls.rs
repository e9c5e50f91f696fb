//! `POST /api/check` and `/api/fix`, from the request's first byte to the answer's last.

use anyhow::Result;
use pagegate_contract::embed::Verb;

use super::served::Served;
use crate::bench::samples::{self, Sample};
use crate::bench::{Bench, Row, ms, race, time};

pub(in crate::bench) fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let daemon = Served::start(bench, &["true"], "")?;
    let row = |sample: &Sample| {
        let (Sample { verb, name, .. }, body) = (sample, sample.json());
        let mut post = || {
            time(|| {
                assert!(daemon.post_text(verb.into(), &body).unwrap().starts_with("{\"ok\":true"))
            })
        };
        let times = race(bench.budget(), [&mut post, &mut || sample.bare_call()]);
        let row = Row::new(format!("`POST /api/{verb}`, {name}"), ms(times[0]));
        row.within("Rust", times, (*verb == Verb::Fix).then_some(3.0))
    };
    Ok(samples::all(bench)?.iter().map(row).collect())
}

//! `POST /api/check` and `/api/fix`, from the request's first byte to the answer's last.

use anyhow::Result;
use pagegate_contract::embed::Verb;
use serde_json::json;

use super::served::Served;
use crate::bench::timing::size;
use crate::bench::{Bench, Row, bare_call, ms, race, time};

pub(in crate::bench) fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let daemon = Served::start(bench, &["true"], "")?;
    let row = |(verb, name, page): (Verb, &str, &[u8])| {
        let page = str::from_utf8(page)?;
        let body = json!({"html": page}).to_string();
        let mut post = || {
            time(|| {
                assert!(daemon.post_text(verb.into(), &body).unwrap().starts_with("{\"ok\":true"))
            })
        };
        let times = race(bench.budget(), [&mut post, &mut || bare_call(verb, page)]);
        let row =
            Row::new(format!("`POST /api/{verb}`, {name}, {}", size(page.len())), ms(times[0]));
        Ok(row.within("the bare call", times, (verb == Verb::Fix).then_some(3.0)))
    };
    let page = &bench.page;
    [(Verb::Check, "the page", &*page.reference), (Verb::Fix, "the broken page", &page.broken)]
        .into_iter()
        .map(row)
        .collect()
}

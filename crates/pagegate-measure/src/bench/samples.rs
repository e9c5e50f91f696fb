//! The calls that are timed through each library and over HTTP.

use std::time::Duration;

use anyhow::Result;
use pagegate_contract::embed::{Input, Options, Verb};
use pagegate_gate::Gate;

use super::generate::{self, Kind};
use super::timing::size;
use super::warm::INFLATED_BYTES;
use super::{Bench, time};

pub(super) struct Sample {
    pub(super) verb: Verb,
    /// With its size.
    pub(super) name: String,
    pub(super) input: Input,
    /// The same code as one working page, which is all that the baseline can read.
    pub(super) as_page: String,
}

/// The first is the one that the goals of a check are set on.
pub(super) fn all(bench: &Bench) -> Result<Vec<Sample>> {
    let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec());
    let sample = |verb, name: &str, input, as_page: &str| {
        let name = format!("{name}, {}", size(as_page.len()));
        Sample { verb, name, input, as_page: as_page.to_owned() }
    };
    let html = |page: &str| Input { html: Some(page.into()), ..Input::default() };

    let (working, broken) = (text(&bench.page.reference)?, text(&bench.page.broken)?);
    let inflated = text(&bench.page.inflated(INFLATED_BYTES)?.reference)?;
    let small = generate::page(Kind::App, 8_000, 2);
    let reply = format!("Here is the page.\n\n```html\n{small}```\n\nOpen it in a browser.\n");
    let reply = Input { reply: Some((*reply).into()), ..Input::default() };
    let (files, joined) = generate::project(20, 6_000);
    let files = files.into_iter().map(|(name, text)| (name, (*text).into()));
    let files = Input { files: Some(files.collect()), ..Input::default() };
    Ok(vec![
        sample(Verb::Check, "the page", html(&working), &working),
        sample(Verb::Check, "the page with large images", html(&inflated), &inflated),
        sample(Verb::Check, "a reply", reply, &small),
        sample(Verb::Check, "a page and 20 modules", files, &joined),
        sample(Verb::Fix, "the broken page", html(&broken), &working),
    ])
}

impl Sample {
    pub(super) fn json(&self) -> String {
        serde_json::to_string(&self.input).expect("its keys are strings")
    }

    /// The time of the call that a package or the daemon makes, in this process.
    pub(super) fn bare_call(&self) -> Duration {
        time(|| {
            let answer = Gate::default().answer(self.verb, self.input.clone(), Options::default());
            assert!(answer.is_ok_and(|it| it.verdict.ok), "{} is blocked", self.name);
        })
    }
}

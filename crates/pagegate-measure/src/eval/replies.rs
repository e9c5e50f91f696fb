//! Whole replies of models: `replies.jsonl`.

use std::path::Path;

use pagegate_contract::embed::{Input, Options, Verb};
use pagegate_gate::Gate;
use rayon::prelude::*;

use super::read_json_lines;
use super::score::Score;
use crate::labelled::Reply;

pub(super) fn score(data: &Path) -> anyhow::Result<Vec<Score>> {
    let fix = |input| {
        let answer =
            Gate::default().answer(Verb::Fix, input, Options::default()).expect("it has one input");
        (answer.verdict.outcome, answer.verdict.diagnostics, answer.page)
    };
    let miss = |(index, Reply { answer, page, .. }): (usize, &Reply)| {
        let (start, end) = (*page)?;
        let alone = fix(Input { html: answer.get(start..end).map(Into::into), ..Input::default() });
        let found = fix(Input { reply: Some((**answer).into()), ..Input::default() });
        Some(
            (found != alone).then(|| {
                format!("replies.jsonl:{}: {}, and alone {}", index + 1, found.0, alone.0)
            }),
        )
    };
    let replies = read_json_lines::<Reply>(data.join("replies.jsonl"))?;
    let misses: Vec<_> = replies.par_iter().enumerate().filter_map(miss).collect();
    let score = Score::of("A reply gives its page, with that page's result", misses);
    Ok([score].into_iter().filter(|score| !score.is_empty()).collect())
}

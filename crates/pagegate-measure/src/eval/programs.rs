//! Programs with V8's verdict: `test262-parser.jsonl` and `grammar-probes.jsonl`.

use std::path::Path;

use pagegate_syntax::{Grammar, check_code};
use serde::Deserialize;

use super::read_json_lines;
use super::score::Score;

/// One program in this many may differ from V8.
const TOLERANCE: usize = 598;

#[derive(Deserialize)]
struct Program {
    id: String,
    goal: Goal,
    v8: V8Verdict,
    source: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Goal {
    Script,
    Module,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum V8Verdict {
    Ok,
    Error,
}

pub(super) fn score(data: &Path) -> anyhow::Result<Vec<Score>> {
    let mut programs: Vec<Program> = read_json_lines(data.join("test262-parser.jsonl"))?;
    programs.extend(read_json_lines(data.join("grammar-probes.jsonl"))?);
    let score = Score::of("Programs get V8's verdict", programs.iter().map(Program::miss));
    let score = score.allowing(Some(programs.len() / TOLERANCE));
    Ok(Vec::from_iter((!score.is_empty()).then_some(score)))
}

impl Program {
    fn miss(&self) -> Option<String> {
        let grammar = match self.goal {
            Goal::Script => Grammar::Classic,
            Goal::Module => Grammar::Module,
        };
        let agrees = check_code(&self.source, grammar).is_ok() == (self.v8 == V8Verdict::Ok);
        (!agrees).then(|| format!("{}: V8 says {:?} to {:.80?}", self.id, self.v8, self.source))
    }
}

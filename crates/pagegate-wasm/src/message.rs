//! The JSON on both sides of a call. Files travel beside it, which saves escaping them.

use std::collections::BTreeMap;

use pagegate_contract::embed::{Input, Options, Verb, Verdict};
use pagegate_contract::{Content, Level};
use pagegate_core::{Call, Host, Misuse, Settings, read_options};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
pub(crate) struct Request {
    verb: Verb,
    html: Option<Buffer>,
    files: Option<BTreeMap<String, Buffer>>,
    entry: Option<String>,
    reply: Option<Buffer>,
    options: serde_json::Map<String, serde_json::Value>,
    /// What stopped an earlier instance on this request, which is then not judged again.
    failure: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Response {
    Answer { verdict: Box<Verdict>, files: BTreeMap<String, File> },
    Misuse(String),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Buffer {
    index: usize,
    is_text: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum File {
    /// The index of the caller's own value.
    Given(usize),
    Made(Buffer),
}

impl Request {
    pub(crate) fn read(json: &[u8]) -> Result<Self, Misuse> {
        serde_json::from_slice(json).map_err(|error| Misuse::of_type("arguments", error))
    }

    pub(crate) fn answer(
        self,
        mut buffers: Vec<Vec<u8>>,
        host: &dyn Host,
        run_id: String,
        made: &mut Vec<Vec<u8>>,
    ) -> Result<Response, Misuse> {
        let mut given = BTreeMap::new();
        let mut take = |Buffer { index, is_text }| {
            let bytes = std::mem::take(&mut buffers[index]);
            let content = if is_text { Content::text_of(&bytes) } else { (*bytes).into() };
            given.insert(content.address(), (index, content.clone()));
            content
        };
        let input = Input {
            html: self.html.map(&mut take),
            reply: self.reply.map(&mut take),
            files: (self.files)
                .map(|files| files.into_iter().map(|(name, it)| (name, take(it))).collect()),
            entry: self.entry,
        };
        let options: Options = read_options(self.options)?;
        if options.level == Some(Level::Browser) {
            let cause =
                "`browser` needs the command line: run `npx pagegate check --level browser`";
            return Err(Misuse::of_value("level", cause));
        }
        let call = Call::new(self.verb, input, options, Settings::default())?;
        let answer = match self.failure {
            Some(cause) => call.withhold(host, run_id, cause),
            None => call.answer(host, run_id),
        };
        let files = answer.files.into_iter().map(|(name, content)| {
            let file = given.get(&content.address()).map(|(index, _)| File::Given(*index));
            let add = || {
                made.push(content.bytes().to_vec());
                File::Made(Buffer { index: made.len() - 1, is_text: content.is_text() })
            };
            (name, file.unwrap_or_else(add))
        });
        Ok(Response::Answer { verdict: Box::new(answer.verdict), files: files.collect() })
    }
}

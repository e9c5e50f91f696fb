//! Real pages with what Chromium did as it loaded them: `replies.jsonl` and `pages/loads.jsonl`.

use std::path::Path;

use anyhow::Context;
use serde::Deserialize;

use crate::eval::{read, read_json_lines};

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Load {
    Clean,
    Throws,
    Syntax,
}

#[derive(Deserialize)]
pub(crate) struct Reply {
    pub(crate) answer: String,
    /// A range of bytes.
    pub(crate) page: Option<(usize, usize)>,
    load: Option<Load>,
}

#[derive(Deserialize)]
struct Listed {
    file: String,
    load: Load,
}

pub(crate) struct Page {
    pub(crate) name: String,
    pub(crate) load: Load,
    /// Every third line of each list is kept out of development.
    pub(crate) is_aside: bool,
    pub(crate) bytes: Vec<u8>,
}

pub(crate) fn pages_in(data: &Path) -> anyhow::Result<Vec<Page>> {
    let mut pages = Vec::new();
    for (reply, line) in read_json_lines::<Reply>(data.join("replies.jsonl"))?.into_iter().zip(1..)
    {
        let (Some((start, end)), Some(load)) = (reply.page, reply.load) else { continue };
        let name = format!("replies.jsonl:{line}");
        let bytes = reply
            .answer
            .as_bytes()
            .get(start..end)
            .with_context(|| format!("{name}: `page` is not in `answer`"))?;
        pages.push(Page { name, load, is_aside: line % 3 == 0, bytes: bytes.to_vec() });
    }
    for (Listed { file, load }, line) in
        read_json_lines(data.join("pages/loads.jsonl"))?.into_iter().zip(1..)
    {
        let bytes = read(&data.join("pages").join(&file))?;
        pages.push(Page { name: format!("pages/{file}"), load, is_aside: line % 3 == 0, bytes });
    }
    // A page whose every tag is escaped throws nothing only because it has no code.
    pages.retain(|page| page.bytes.contains(&b'<'));
    Ok(pages)
}

//! The working pages that faults go into.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use pagegate_syntax::SourceFile;
use serde::Deserialize;

use super::is_broken;
use super::subject::Subject;
use crate::eval::{files_in, read, read_json_lines};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Part {
    All,
    /// The pages of every other repository, by name. The rules are developed on these
    Develop,
    /// The other repositories, and the pages in replies.jsonl. Only for scores
    Aside,
}

#[derive(Deserialize)]
struct Source {
    file: String,
    repo: String,
}

#[derive(Deserialize)]
struct Reply {
    answer: String,
    /// Where the page lies in the answer.
    page: Option<(usize, usize)>,
}

/// The scripts of each page, so that a page with many counts no more than one with few.
pub(super) fn read_pages(data: &Path, part: Part) -> Result<Vec<Vec<Subject>>> {
    let folder = Some(data.join("pages/working")).filter(|it| it.is_dir()).unwrap_or(data.into());
    let sources: Vec<Source> = read_json_lines(data.join("pages/sources.jsonl"))?;
    let repositories: BTreeSet<&str> = sources.iter().map(|it| it.repo.as_str()).collect();
    let aside: Vec<&str> = repositories.into_iter().skip(1).step_by(2).collect();

    let mut files = Vec::new();
    for path in files_in(folder.clone(), "html")? {
        let is_aside =
            sources.iter().any(|it| path.ends_with(&it.file) && aside.contains(&&*it.repo));
        if part == Part::All || is_aside == (part == Part::Aside) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            files.push(SourceFile::page(&name, read(&path)?));
        }
    }
    if part != Part::Develop {
        let replies: Vec<Reply> = read_json_lines(data.join("replies.jsonl"))?;
        files.extend(replies.iter().zip(1..).filter_map(|(reply, row)| {
            let page = reply.answer.get(reply.page?.0..reply.page?.1)?;
            Some(SourceFile::page(&format!("reply{row}"), page.into()))
        }));
    }
    let working = files.iter().filter(|file| !is_broken(file.text().as_str()));
    let scripts = working.map(|file| Subject::all_in(file.name(), file.text().as_str()));
    let pages: Vec<_> = scripts.filter(|scripts| !scripts.is_empty()).collect();
    ensure!(!pages.is_empty(), "{} holds no working page with a script", folder.display());
    Ok(pages)
}

//! The markers of an edit or a merge, left between a page's tags.

use memchr::memmem;
use pagegate_contract::DiagnosticCode;
use pagegate_syntax::{Fault, Region, regions};

use super::Document;

/// Each starts a line. A row of `=` alone may be a rule.
const MARKERS: [&str; 4] = ["<<<<<<< ", ">>>>>>> ", "*** Begin Patch", "*** End Patch"];

pub(super) fn check(document: &Document<'_>) -> Option<Fault> {
    let text = document.text;
    // Runs of one sign are rare in a page, and so are far quicker to look for than whole markers.
    let runs = ["<<<<<<<", ">>>>>>>", "***"]
        .into_iter()
        .flat_map(|run| memmem::find_iter(text.as_bytes(), run));
    let starts = runs.filter(|&at| MARKERS.iter().any(|marker| text[at..].starts_with(marker)));
    let lines = starts
        .filter(|&at| at == 0 || text[..at].ends_with(['\n', '\r']))
        .map(|at| document.first_line_in(at..text.len()));
    // A line with a tag or an arrow in it is the author's own.
    let mut lines: Vec<_> = lines
        .filter(|it| !text[it.clone()].get(7..).is_none_or(|rest| rest.contains(['<', '>'])))
        .collect();
    if lines.is_empty() {
        return None;
    }
    let regions = regions(text);
    let region_at = |at: usize| regions.partition_point(|(start, _)| *start <= at) - 1;
    lines.retain(|line| regions[region_at(line.start)].1 != Region::Quoted);
    lines.sort_by_key(|line| line.start);
    let (first, last) = (lines.first()?, lines.last()?);
    // A page about merges may show a sample, in an element that keeps its lines.
    let is_named =
        ["SEARCH", "REPLACE", "HEAD", "Patch"].iter().any(|it| text[first.clone()].ends_with(it));
    let is_ornament = first == last && !is_named && !text.contains("=======");
    let is_one_text = first != last
        && region_at(first.start) == region_at(last.start)
        && regions[region_at(first.start)].1 == Region::Text;
    if is_ornament
        || is_one_text && ["white-space", "whitespace-pre"].iter().any(|it| text.contains(it))
        || text.to_ascii_lowercase().contains("conflict")
    {
        return None;
    }
    let message = "a marker of an edit or a merge was left in the page";
    let fault = Fault::new(document.file, DiagnosticCode::HtmlStrayText, first.clone(), message);
    let fault = lines[1..]
        .iter()
        .take(4)
        .fold(fault, |fault, line| fault.label(line.clone(), "another marker"));
    Some(fault.hint("Keep one version of the lines between the markers, and remove the markers and any `=======`."))
}

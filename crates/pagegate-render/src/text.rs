//! Diagnostics and patches for a reader, each in its source line.

use std::collections::HashMap;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Patch, Renderer, Snippet};
use anstream::adapter::strip_str;
use pagegate_contract::{Diagnostic, MAX_EDITED_CHARACTERS, MAX_PATCHES, MAX_REPAIR_TIME};
use pagegate_core::{AppliedPatch, Obstacle, Repair};

use crate::harmless;
use crate::view::{Finding, View, absence, count};
use pagegate_core::{Excerpt, Lines};

/// The characters that a long line keeps on each side of the place of interest.
const REACH: usize = 56;

/// The most diagnostics, and the most notes, that one page shows.
const MOST_SHOWN: usize = 20;

struct PageText<'a> {
    view: View<'a>,
    page: Option<&'a str>,
    lines: HashMap<&'a str, Lines<'a>>,
}

/// A range to underline; the fault itself has no label.
struct Mark<'a> {
    file: &'a str,
    start: (u32, u32),
    end: (u32, u32),
    label: Option<&'a str>,
}

/// `page` is the page's name, for where the report's own text does not give it.
pub(crate) fn render(view: View<'_>, page: Option<&str>, quiet: bool) -> String {
    let mut text = PageText { view, page, lines: HashMap::new() };
    let mut blocks = Vec::new();
    if let Some(repair) = view.committed() {
        blocks.extend(repair.patches.iter().map(|patch| text.patch(repair, patch)));
    }
    blocks.extend(view.warnings().take(MOST_SHOWN).map(|it| text.finding(it)));
    blocks.extend(view.errors().take(MOST_SHOWN).map(|it| text.finding(it)));
    if let Some(last) = blocks.pop() {
        let hidden = view.errors().skip(MOST_SHOWN).chain(view.warnings().skip(MOST_SHOWN)).count();
        let more = (hidden > 0).then(|| format!("{hidden} more faults are not shown"));
        let notes = more.into_iter().chain(outlook(view));
        blocks.push(last.elements(notes.map(|note| Level::NOTE.message(note))));
    }
    let notes = if quiet { Vec::new() } else { text.notes() };
    let notes = notes.into_iter().map(|it| Group::with_title(Level::NOTE.primary_title(it)));
    blocks.into_iter().map(|block| draw(block) + "\n").chain(notes.map(draw)).collect()
}

fn draw(group: Group<'_>) -> String {
    // The excerpts are cut already, so the renderer gets all the width that it asks for.
    let drawn = Renderer::styled().term_width(usize::from(u16::MAX)).render(&[group]);
    // It heads each snippet with a `:::` line, which says nothing where the origin is given apart.
    let says_something =
        |line: &&str| !line.contains(":::") || strip_str(line).to_string().trim() != ":::";
    drawn.lines().filter(says_something).flat_map(|line| [line, "\n"]).collect()
}

impl<'a> PageText<'a> {
    fn finding(&mut self, Finding { diagnostic, blocks }: Finding<'a>) -> Group<'a> {
        let Diagnostic { code, file, line, column, end_line, end_column, .. } = diagnostic;
        let level = if blocks { Level::ERROR } else { Level::WARNING };
        let title = level.primary_title(harmless(&diagnostic.message)).id(code.as_str());
        let mut group = Group::with_title(title);

        let fault =
            Mark { file, start: (*line, *column), end: (*end_line, *end_column), label: None };
        let labels = diagnostic.labels.iter().map(|it| Mark {
            file: &it.file,
            start: (it.line, it.column),
            end: (it.end_line, it.end_column),
            label: Some(&it.message),
        });
        if !file.is_empty() {
            group = group.element(self.origin(file, fault.start));
        }
        let mut marks: Vec<_> = labels.chain([fault]).collect();
        marks.sort_by_key(|mark| (mark.file != file, mark.file, mark.start));
        group = group.elements(self.snippets(file, &marks));

        if let Some(page) = self.page.filter(|page| page != file) {
            let note = format!("this file is part of the page {}", self.shown(page));
            group = group.element(Level::NOTE.message(note));
        }
        let outside = (code == "PATH_OUTSIDE_PROJECT" && self.page.is_some())
            .then_some("--root sets the project root");
        let hints = diagnostic.hints.iter().map(String::as_str).chain(outside);
        group.elements(hints.map(|hint| Level::HELP.message(harmless(hint))))
    }

    /// One snippet for each run of `marks` that fits in one excerpt.
    fn snippets(&mut self, first_file: &'a str, mut marks: &[Mark<'a>]) -> Vec<Element<'a>> {
        let (mut elements, mut current_file) = (Vec::new(), first_file);
        while let Some(first) = marks.first() {
            let Some(excerpt) = self.excerpt(first.file, first.start) else {
                marks = &marks[1..];
                continue;
            };
            if first.file != current_file {
                current_file = first.file;
                elements.push(self.origin(first.file, first.start).into());
            }
            let fits = |mark: &&Mark<'_>| mark.file == first.file && excerpt.shows(mark.start);
            let (shown, rest) = marks.split_at(marks.iter().take_while(fits).count().max(1));
            let annotations = shown.iter().map(|mark| {
                let kind = mark.label.map_or(AnnotationKind::Primary, |_| AnnotationKind::Context);
                kind.span(excerpt.span(mark.start, mark.end)).label(mark.label.map(harmless))
            });
            elements.push(snippet(&excerpt).annotations(annotations).into());
            marks = rest;
        }
        elements
    }

    fn patch(&mut self, repair: &'a Repair, patch: &AppliedPatch) -> Group<'a> {
        let place = (patch.line, patch.column);
        let title = Level::NOTE.with_name("repaired").primary_title(patch.rule.to_string());
        let changes = self.excerpt(&repair.file, place).map(|excerpt| {
            let shown = repair.replacements.iter().filter(|it| excerpt.shows(it.start));
            snippet(&excerpt).patches(
                shown.map(|it| Patch::new(excerpt.span(it.start, it.end), harmless(&it.text))),
            )
        });
        title.element(self.origin(&repair.file, place)).elements(changes)
    }

    fn notes(&self) -> Vec<String> {
        let result = &self.view.report.validation.result;
        let page = self.page.map(|page| format!("{}: ", self.shown(page))).unwrap_or_default();
        let notes = result.not_inspected.iter().take(MOST_SHOWN).map(|script| {
            let why = absence(script.reason);
            format!("{page}the script `{}` was not inspected: {why}", harmless(&script.src))
        });
        notes.collect()
    }

    fn excerpt(&mut self, file: &'a str, place: (u32, u32)) -> Option<Excerpt<'a>> {
        let source = self.view.report.source(file)?;
        self.lines.entry(file).or_insert_with(|| Lines::new(source)).around(place, REACH)
    }

    /// Given apart from the snippet, whose own column would count from the start of the excerpt.
    fn origin(&self, file: &str, (line, column): (u32, u32)) -> Origin<'a> {
        Origin::path(self.shown(file)).line(line as usize).char_column(column as usize)
    }

    fn shown(&self, file: &str) -> String {
        harmless(&self.view.path(file)).into_owned()
    }
}

fn snippet<'a, T: Clone>(excerpt: &Excerpt<'_>) -> Snippet<'a, T> {
    Snippet::source(excerpt.text()).line_start(excerpt.number as usize)
}

/// What `fix` can do about the page, or why it did nothing.
fn outlook(view: View<'_>) -> Option<String> {
    if let Some(repair) = view.offered() {
        let patches = count(repair.patches.len(), "patch", "patches");
        return Some(format!("`pagegate fix` can repair this page, with {patches}"));
    }
    let obstacle = view.report.obstacle()?;
    let why = match obstacle {
        Obstacle::NotAttempted => return None,
        Obstacle::Incomplete | Obstacle::FileUnreadable | Obstacle::PathOutsideProject => {
            "not all of the page could be checked"
        }
        Obstacle::NoSafePatch | Obstacle::NoSafeMarkupPatch => {
            "no repair is certain to be the right one"
        }
        Obstacle::FailsInBrowser => "no rule repairs a failure in the browser",
        Obstacle::MultipleFiles => "a repair changes one file, and several are broken",
        Obstacle::Untouched => "the agent did not touch this file, so it is left as it is",
        Obstacle::TooManyPatches => &format!("it needs more than {MAX_PATCHES} patches"),
        Obstacle::OverBudget => {
            &format!("it needs more than {MAX_EDITED_CHARACTERS} characters or {MAX_REPAIR_TIME:?}")
        }
        Obstacle::NoProgress => "the patches went round in a circle",
        Obstacle::VerificationFailed => "the repaired page could not be verified",
        Obstacle::CommitConflict => "another program changed the file",
        Obstacle::CommitFailed => "the file could not be replaced",
        Obstacle::InternalError => "pagegate itself failed",
    };
    let lead = match view.report.validation.finalization {
        _ if obstacle == Obstacle::Incomplete => "",
        Some(_) => "not repaired: ",
        None => "`pagegate fix` would not repair this: ",
    };
    Some(format!("{lead}{why} ({})", obstacle.reason()?))
}

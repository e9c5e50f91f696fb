//! The closing table of a data set, or of a folder with `--by`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use comfy_table::{CellAlignment, LineStyle, Table, TableStyle};
use pagegate_contract::DiagnosticCode;

use crate::summary::{Heading, Tally};
use crate::{harmless, harmless_line};

const STYLE: TableStyle = TableStyle::new().header_separator(LineStyle::none().fill('─'));
const MOST_CAUSES: usize = 3;
/// Past this a field is an id, and a row for each would make memory grow with the input.
const MOST_GROUPS: usize = 1000;

pub(crate) struct Groups {
    /// What they are grouped by.
    subject: Option<String>,
    named: BTreeMap<String, Group>,
    /// The pages that lack a name, those past the limit, and all of them.
    unnamed: Group,
    others: Group,
    all: Group,
}

#[derive(Default)]
struct Group {
    tally: Tally,
    causes: BTreeMap<DiagnosticCode, usize>,
}

impl Groups {
    pub(crate) fn new(subject: Option<String>) -> Self {
        let [unnamed, others, all] = Default::default();
        Self { subject, named: BTreeMap::new(), unnamed, others, all }
    }

    pub(crate) fn add(
        &mut self,
        name: Option<String>,
        heading: Heading,
        causes: &[DiagnosticCode],
    ) {
        let group = match name {
            None => &mut self.unnamed,
            Some(name) if self.named.len() < MOST_GROUPS || self.named.contains_key(&name) => {
                self.named.entry(name).or_default()
            }
            Some(_) => &mut self.others,
        };
        for group in [group, &mut self.all] {
            group.tally.add(heading);
            causes.iter().for_each(|code| *group.causes.entry(*code).or_default() += 1);
        }
    }

    /// What suggests that a flag is wrong or missing.
    fn doubts(&self) -> impl Iterator<Item = &'static str> {
        let stray =
            self.all.causes.get(&DiagnosticCode::HtmlStrayText).copied().unwrap_or_default();
        let are_replies = stray * 2 > self.all.tally.total();
        let replies = are_replies.then_some(
            "Most have text around their page. If they are models' replies, add --reply.",
        );
        let has_no_groups = self.subject.is_some() && self.named.is_empty();
        replies.into_iter().chain(has_no_groups.then_some("--by found no value for any page."))
    }
}

impl fmt::Display for Groups {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let headings: Vec<_> = self.all.tally.headings().collect();
        let mut header =
            vec![harmless(self.subject.as_deref().unwrap_or_default()), "Pages".into()];
        header.extend(headings.iter().map(|it| it.title().into()));
        header.extend((!self.all.causes.is_empty()).then_some("Most common causes".into()));

        let named = self.named.iter().map(|(name, group)| (&**name, group));
        let parts = named.chain([("(others)", &self.others), ("(none)", &self.unnamed)]);
        let groups = parts.filter(|(_, it)| self.subject.is_some() && !it.tally.is_empty());
        let rows = groups.chain([("All", &self.all)]).map(|(name, Group { tally, causes })| {
            let counts = [tally.total()].into_iter().chain(headings.iter().map(|it| tally.of(*it)));
            let mut causes: Vec<_> = causes.iter().collect();
            causes.sort_by_key(|(_, count)| Reverse(**count));
            let causes =
                causes.iter().take(MOST_CAUSES).map(|(code, count)| format!("{code} {count}"));
            let cells = [harmless_line(name).into_owned()]
                .into_iter()
                .chain(counts.map(|it| it.to_string()));
            cells
                .chain([causes.collect::<Vec<_>>().join(", ")])
                .take(header.len())
                .collect::<Vec<_>>()
        });
        let mut table = Table::new();
        table.load_style(STYLE).set_header(&header).add_rows(rows);
        for column in table.column_iter_mut().skip(1).take(1 + headings.len()) {
            column.set_cell_alignment(CellAlignment::Right);
        }
        writeln!(out, "{}", table.trim_fmt())?;
        self.doubts().try_for_each(|doubt| writeln!(out, "\n{doubt}"))
    }
}

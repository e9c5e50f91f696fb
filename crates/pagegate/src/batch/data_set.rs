//! A data set in JSON Lines, a chunk of rows at a time.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use pagegate_contract::{Attribution, CaseId};
use pagegate_gate::Submission;
use pagegate_render::{Printer, Subject};

use super::progress::Progress;
use super::replies::open;
use super::rows::{Fields, Line, Lines};
use super::select::{ChosenPage, STDIN};
use super::{Batch, CHUNK, PageOutput};

/// A chunk ends early at this size.
const CHUNK_BYTES: usize = 8 << 20;

impl Batch<'_> {
    pub(super) fn gate_data_set(&self, set: &ChosenPage, printer: &mut Printer) -> Result<()> {
        let unreadable = || format!("cannot read {}", set.path.display());
        let source = open(&set.path).with_context(unreadable)?;
        let mut lines =
            Lines::new(source, set.settings.limits.max_total_bytes).with_context(unreadable)?;
        let size = fs::metadata(&set.path).ok().filter(|it| it.is_file()).map(|it| it.len());
        let progress = Progress::of_bytes(size, self.options.quiet);
        loop {
            let (chunk, is_last) = lines.next_chunk(CHUNK, CHUNK_BYTES);
            let outputs = progress.map(&chunk, Line::size, |line| self.gate_row(set, line));
            progress.suspend(|| self.deliver(outputs, printer))?;
            if is_last.with_context(unreadable)? {
                return Ok(());
            }
        }
    }

    fn gate_row(&self, set: &ChosenPage, line: &Line) -> Result<PageOutput> {
        let fields = line.fields();
        let group = self.options.by.as_ref().and_then(|name| fields.as_ref().ok()?.word(name));
        let field = self.options.field.as_deref().expect("a data set has one");
        let read =
            fields.and_then(|fields| Ok((fields.text(field)?, self.attribution_of(&fields)?)));
        let (text, attribution) = match read {
            Ok(read) => read,
            Err(cause) => {
                let rendered =
                    self.renderer.malformed(&set.path, line.row, group.as_deref(), &cause);
                return Ok(PageOutput { rendered, record: None });
            }
        };
        let submission = match self.options.reply {
            true => Submission::reply(text, &set.settings.limits),
            false => Submission::page(text),
        };
        let report = self.submit(set, &submission);

        let name = if set.path == *STDIN { "row".into() } else { set.path.to_string_lossy() };
        let root = PathBuf::from(format!("{name}#{}", line.row.number));
        let subject = Subject {
            given: &set.path,
            root: Some(&root),
            name: submission.page_name(),
            row: Some(line.row),
            group: group.as_deref(),
        };
        let output = self.output(set, subject, &report, attribution.as_ref())?;
        if let Some(out) = &self.out {
            out.write(set, Some(line.row), submission, &report)?;
        }
        Ok(output)
    }

    fn attribution_of(&self, fields: &Fields<'_>) -> Result<Option<Attribution>, String> {
        let Some(mut attribution) = self.attribution.clone() else { return Ok(None) };
        let id_in =
            |name| fields.word(name).ok_or_else(|| format!("it has no id in the field {name:?}"));
        let ids: Vec<_> =
            self.options.case_field.iter().map(|it| id_in(it)).collect::<Result<_, _>>()?;
        if !ids.is_empty() {
            attribution.case_id = Some(CaseId::try_from(ids.join("\t"))?);
        }
        for name in &self.options.label_field {
            fields.word(name).map_or(Ok(()), |value| attribution.labels.add(name, &value))?;
        }
        Ok(Some(attribution))
    }
}

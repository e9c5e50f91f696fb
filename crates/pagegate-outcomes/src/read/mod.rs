//! Reads records as people have them: JSON lines, indented JSON, a JSON array, or a receipt.

mod loose;
mod stored;

use std::{
    io::{self, BufRead, BufReader, Read},
    sync::Mutex,
};

use encoding_rs_io::DecodeReaderBytesBuilder;
use rayon::iter::{ParallelBridge, ParallelIterator};
use serde::Deserialize;
use serde_json::Value;

pub(crate) use self::{
    loose::Loose,
    stored::{StoredRecord, StoredSummary, StoredSyntax},
};
use crate::Tally;

/// The lines that one thread takes at a time.
const CHUNK_BYTES: u64 = 1 << 20;
/// Keeps a file that is no record file from filling memory. A receipt on one line fits.
const MAX_LINE_BYTES: u64 = 64 << 20;
/// A file of the wrong kind has nothing but malformed lines, and these few are enough to say so.
const MAX_LISTED_LINES: usize = 100;

/// What one source held.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Intake {
    /// Records, repeated ones included.
    pub records: u64,
    /// Lines that are no record.
    pub malformed: u64,
    /// The first hundred of those.
    pub malformed_lines: Vec<MalformedLine>,
}

/// A line that is no record. It never quotes the line.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MalformedLine {
    /// From 1, blank lines included.
    pub number: u64,
    pub cause: String,
}

impl Tally {
    /// Adds every record in `source`. A malformed line is noted, and the rest is still read.
    pub fn read(&mut self, source: impl Read + Send) -> io::Result<Intake> {
        let text =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        let mut chunks = Chunks { source: BufReader::new(text), next_line: 1 };
        let first = chunks.next().transpose()?.unwrap_or_default();
        let mut batch = Batch { tally: std::mem::take(self), intake: Intake::default() };
        let read = if opens_indented_json(&first.bytes) {
            batch.add_documents(first.bytes.chain(chunks.source))
        } else {
            let parts = batch.tally.parts();
            let whole = Mutex::new(&mut batch);
            [Ok(first)].into_iter().chain(chunks).zip(parts).par_bridge().try_for_each(
                |(chunk, tally)| {
                    let part = Batch::of_lines(&chunk?, tally);
                    whole.lock().expect("merging does not panic").merge(part);
                    Ok(())
                },
            )
        };
        *self = batch.tally;
        self.malformed += batch.intake.malformed;
        read.map(|()| batch.intake)
    }
}

/// Whether the first line that is not blank is a lone opening bracket.
fn opens_indented_json(text: &[u8]) -> bool {
    let mut lines = text.trim_ascii_start().split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii);
    match (lines.next(), lines.next()) {
        // A record cut off after its first byte is followed by another record, not by a field.
        (Some(b"{"), Some(second)) => !second.starts_with(b"{"),
        (Some(b"["), _) => true,
        _ => false,
    }
}

/// Whole lines.
#[derive(Default)]
struct Chunk {
    bytes: Vec<u8>,
    first_line: u64,
}

struct Chunks<R> {
    source: R,
    next_line: u64,
}

impl<R: BufRead> Chunks<R> {
    fn read(&mut self) -> io::Result<Chunk> {
        let mut bytes = Vec::with_capacity(CHUNK_BYTES as usize + (16 << 10));
        (&mut self.source).take(CHUNK_BYTES).read_to_end(&mut bytes)?;
        let tail = (&mut self.source).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)?;
        let first_line = self.next_line;
        self.next_line += memchr::memchr_iter(b'\n', &bytes).count() as u64;
        if tail as u64 == MAX_LINE_BYTES {
            let (line, mebibytes) = (self.next_line, MAX_LINE_BYTES >> 20);
            return Err(io::Error::other(format!("line {line} is longer than {mebibytes} MiB")));
        }
        Ok(Chunk { bytes, first_line })
    }
}

impl<R: BufRead> Iterator for Chunks<R> {
    type Item = io::Result<Chunk>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().map(|chunk| Some(chunk).filter(|chunk| !chunk.bytes.is_empty())).transpose()
    }
}

/// The records of part of a source.
struct Batch {
    tally: Tally,
    intake: Intake,
}

impl Batch {
    fn of_lines(chunk: &Chunk, tally: Tally) -> Self {
        let mut batch = Self { tally, intake: Intake::default() };
        let mut start = 0;
        let ends = memchr::memchr_iter(b'\n', &chunk.bytes).chain([chunk.bytes.len()]);
        for (number, end) in (chunk.first_line..).zip(ends) {
            if let Err(cause) = batch.add_line(&chunk.bytes[start..end]) {
                batch.reject(number, cause);
            }
            start = end + 1;
        }
        batch
    }

    fn add_line(&mut self, line: &[u8]) -> Result<(), String> {
        let line = str::from_utf8(line).map_err(|_| "it is not UTF-8")?;
        // Files that were joined keep their byte-order marks.
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() || serde_json::from_str(line).is_ok_and(|record| self.add(&record)) {
            return Ok(());
        }
        // An array, a receipt, or the records of files that were joined with no line end between.
        let values = serde_json::Deserializer::from_str(line).into_iter();
        let values: Vec<Value> = values.collect::<Result<_, _>>().map_err(describe)?;
        values.iter().try_for_each(|value| self.add_document(value))
    }

    /// Indented JSON has no line to go on from, so a fault in it is the end of the source.
    fn add_documents(&mut self, source: impl Read) -> io::Result<()> {
        let documents = serde_json::Deserializer::from_reader(BufReader::new(source)).into_iter();
        for (number, document) in (1..).zip(documents) {
            self.add_document(&document?)
                .map_err(|cause| io::Error::other(format!("JSON value {number}: {cause}")))?;
        }
        Ok(())
    }

    fn add_document(&mut self, document: &Value) -> Result<(), String> {
        let records = match (document, document["mode"].as_str()) {
            (Value::Array(records), _) => records,
            (receipt, Some(mode)) if receipt["cases"].is_array() => {
                self.tally.has_replay |= mode == "replay";
                self.tally.has_acceptance = true;
                // A lane that could not run has none.
                receipt["telemetry"]["records"].as_array().map_or(&[][..], Vec::as_slice)
            }
            (record, _) => std::slice::from_ref(record),
        };
        let mut is_whole = true;
        for record in records {
            is_whole &= self.add(&Loose::deserialize(record).map_err(describe)?);
        }
        is_whole.then_some(()).ok_or_else(|| "it has no runId, so it is no record".to_owned())
    }

    fn add(&mut self, record: &Loose<'_, StoredRecord<'_>>) -> bool {
        let is_added = record.object().is_some_and(|record| self.tally.add_stored(record));
        self.intake.records += u64::from(is_added);
        is_added
    }

    fn reject(&mut self, number: u64, cause: String) {
        self.intake.malformed += 1;
        if self.intake.malformed_lines.len() < MAX_LISTED_LINES {
            self.intake.malformed_lines.push(MalformedLine { number, cause });
        }
    }

    fn merge(&mut self, other: Self) {
        self.tally.merge(other.tally);
        self.intake.records += other.intake.records;
        self.intake.malformed += other.intake.malformed;
        let lines = &mut self.intake.malformed_lines;
        lines.extend(other.intake.malformed_lines);
        lines.sort();
        lines.truncate(MAX_LISTED_LINES);
    }
}

fn describe(error: serde_json::Error) -> String {
    if error.is_eof() {
        return "its JSON is cut off".to_owned();
    }
    format!("it is not valid JSON: {}", error.to_string().replace("at line 1 column", "at column"))
}

//! Reads JSON Lines, and the fields of a row.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use pagegate_contract::Content;
use pagegate_render::Row;
use serde_json::value::RawValue;

/// How files start that people take for JSON Lines, and what to say of each.
const OTHER_FORMATS: [(&[u8], &str); 3] = [
    (b"PAR1", "it is Parquet; write it as JSON Lines, or read it with the Python package"),
    (b"\x1f\x8b", "it is compressed; pipe it through `gzip -dc` and name `-`"),
    (b"[", "it is one JSON array; pipe it through `jq -c '.[]'` and name `-`"),
];
const MOST_NAMED_FIELDS: usize = 8;
/// Long enough that a label or an id past its limit is refused, and not cut to fit.
const LONGEST_WORD: usize = 300;

pub(super) struct Lines {
    source: Box<dyn BufRead>,
    longest: u64,
    last: Row,
}

pub(super) struct Line {
    pub(super) row: Row,
    /// The error is the limit that it is past.
    bytes: Result<Vec<u8>, u64>,
}

/// Only those that are asked for are decoded.
pub(super) struct Fields<'a>(BTreeMap<String, &'a RawValue>);

impl Lines {
    pub(super) fn new(source: Box<dyn Read>, longest: u64) -> io::Result<Self> {
        let text =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        let mut source = BufReader::with_capacity(256 << 10, text);
        let mut head = Vec::new();
        source.by_ref().take(4096).read_to_end(&mut head)?;
        // A first row that is wrong stops nothing, if the next is right.
        let has_a_row = head.windows(2).any(|it| it == b"\n{")
            && head.starts_with(b"[")
            && !head.starts_with(b"[\n");
        if let Some((_, advice)) =
            OTHER_FORMATS.iter().find(|(start, _)| head.starts_with(start) && !has_a_row)
        {
            return Err(io::Error::other(*advice));
        }
        Ok(Self {
            source: Box::new(io::Cursor::new(head).chain(source)),
            longest,
            last: Row { number: 0, line: 0 },
        })
    }

    /// Rows up to either bound, and whether they are the last. Those before a failure are kept.
    pub(super) fn next_chunk(
        &mut self,
        rows: usize,
        bytes: usize,
    ) -> (Vec<Line>, io::Result<bool>) {
        let (mut chunk, mut size) = (Vec::new(), 0);
        while chunk.len() < rows && size < bytes {
            match self.next_row() {
                Ok(Some(line)) => size += chunk.push_mut(line).size(),
                end => return (chunk, end.map(|_| true)),
            }
        }
        (chunk, Ok(false))
    }

    fn next_row(&mut self) -> io::Result<Option<Line>> {
        loop {
            let mut bytes = Vec::new();
            let size = self
                .source
                .by_ref()
                .take(self.longest.saturating_add(1))
                .read_until(b'\n', &mut bytes)?;
            self.last.line += 1;
            let bytes = match size as u64 {
                0 => return Ok(None),
                size if size > self.longest && !bytes.ends_with(b"\n") => {
                    self.source.skip_until(b'\n')?;
                    Err(self.longest)
                }
                _ if bytes.trim_ascii().is_empty() => continue,
                _ => Ok(bytes),
            };
            self.last.number += 1;
            return Ok(Some(Line { row: self.last, bytes }));
        }
    }
}

impl Line {
    pub(super) fn size(&self) -> usize {
        self.bytes.as_ref().map_or(0, Vec::len)
    }

    /// No error quotes the line.
    pub(super) fn fields(&self) -> Result<Fields<'_>, String> {
        let bytes = self
            .bytes
            .as_ref()
            .map_err(|most| format!("it is longer than limits.max_total_bytes ({most})"))?;
        // Files that were joined keep their byte-order marks.
        let text = str::from_utf8(bytes)
            .map_err(|_| "it is not UTF-8")?
            .trim_start_matches('\u{feff}')
            .trim_end();
        serde_json::from_str(text).map(Fields).map_err(|error| {
            let rest = text.get(error.column().saturating_sub(1)..).unwrap_or_default();
            match error {
                _ if error.is_eof() => "its JSON is cut off".into(),
                _ if error.is_data() => "it is not a JSON object".into(),
                _ if text.contains("}\r{") => {
                    "its rows end in CR alone; save the file with LF or CRLF".into()
                }
                _ if rest.starts_with("NaN") || rest.starts_with("Infinity") => {
                    "it has NaN or Infinity, which JSON does not; write null".into()
                }
                _ => format!("it is not valid JSON: {}", error.to_string().replace("line 1 ", "")),
            }
        })
    }
}

impl<'a> Fields<'a> {
    pub(super) fn text(&self, name: &str) -> Result<Content, String> {
        let Some(value) = self.get(name) else {
            let names: Vec<_> =
                self.0.keys().take(MOST_NAMED_FIELDS).map(|it| format!("{it:.40?}")).collect();
            return Err(format!("it has no field {name:?}; its fields are [{}]", names.join(", ")));
        };
        let kind = if value.get() == "null" { "null" } else { "not a string" };
        serde_json::from_str(value.get()).map_err(|_| format!("its field {name:?} is {kind}"))
    }

    /// A string's text, or any other value's JSON. Null is no value.
    pub(super) fn word(&self, name: &str) -> Option<String> {
        let json = self.get(name).map(RawValue::get).filter(|it| *it != "null")?;
        let mut word = serde_json::from_str(json).unwrap_or_else(|_| json.to_owned());
        word.truncate(word.floor_char_boundary(LONGEST_WORD));
        Some(word)
    }

    /// The field of that name, else what its dots lead to. A negative index counts from the end.
    fn get(&self, name: &str) -> Option<&'a RawValue> {
        let inside = |value: &'a RawValue, step: &str| match serde_json::from_str::<Vec<&RawValue>>(
            value.get(),
        ) {
            Ok(items) => {
                let index: isize = step.parse().ok()?;
                items.get(index.try_into().ok().or(items.len().checked_add_signed(index))?).copied()
            }
            Err(_) => serde_json::from_str::<BTreeMap<String, _>>(value.get()).ok()?.remove(step),
        };
        self.0.get(name).copied().or_else(|| {
            let mut steps = name.split('.');
            let first = *self.0.get(steps.next()?)?;
            steps.try_fold(first, inside)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Failing;

    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("the disk is gone"))
        }
    }

    #[test]
    fn the_rows_before_a_read_error_are_kept() {
        let rows = io::Cursor::new(format!("{{\"page\": \"{}\"}}\n", "a".repeat(2000)).repeat(3));
        let mut lines = Lines::new(Box::new(rows.chain(Failing)), 1 << 20).unwrap();
        let (chunk, end) = lines.next_chunk(256, 1 << 20);
        assert_eq!((chunk.len(), end.unwrap_err().to_string()), (3, "the disk is gone".into()));
    }
}

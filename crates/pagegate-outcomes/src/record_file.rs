//! Stores records in a file, and in no file that holds anything else.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    path::Path,
};

use pagegate_contract::record::Record;

/// Several records fit in this.
const HEAD_BYTES: u64 = 8 << 10;
/// `--record *.html` makes the first page the record file, and that page may be empty or missing.
const WEB_EXTENSIONS: [&str; 9] = ["html", "htm", "js", "mjs", "cjs", "jsx", "ts", "tsx", "css"];

/// Adds a line for each record at the end of `path`, making its folder if need be. Any number of
/// threads and processes may append to one file at once.
pub fn append(path: &Path, records: &[Record]) -> io::Result<()> {
    if records.is_empty() {
        return Ok(());
    }
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let (mut file, mut lines) = (open_records(path)?, Vec::new());
    if file.metadata()?.is_file() && ends_within_a_line(&mut file)? {
        lines.push(b'\n');
    }
    for record in records {
        serde_json::to_writer(&mut lines, record)?;
        lines.push(b'\n');
    }
    file.write_all(&lines)
}

/// Opens and locks a file of records, making it if need be.
pub fn open_records(path: &Path) -> io::Result<File> {
    let refusal = |why| Err(io::Error::other(format!("{why}; name a file such as runs.jsonl")));
    if path
        .extension()
        .is_some_and(|it| WEB_EXTENSIONS.iter().any(|web| it.eq_ignore_ascii_case(web)))
    {
        return refusal("that is the name of a page or of its code");
    }
    let file = File::options().read(true).append(true).create(true).open(path)?;
    if file.metadata()?.is_file() {
        file.lock()?;
        let mut head = Vec::new();
        (&file).take(HEAD_BYTES).read_to_end(&mut head)?;
        if !could_be_records(&String::from_utf8_lossy(&head)) {
            return refusal("it holds something other than lines of records in UTF-8");
        }
    }
    Ok(file)
}

/// A killed writer may have left only the start of the first record.
fn could_be_records(head: &str) -> bool {
    let head = head.trim_start_matches('\u{feff}').trim();
    let is_record = |line: &str| line.trim_start().starts_with('{') && line.contains("\"runId\"");
    "{\"runId\"".starts_with(head) || head.lines().any(is_record)
}

/// A killed writer or an editor may have left the last line open. Joining it would lose a record.
fn ends_within_a_line(file: &mut File) -> io::Result<bool> {
    if file.seek(SeekFrom::End(0))? == 0 {
        return Ok(false);
    }
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    Ok(last != *b"\n")
}

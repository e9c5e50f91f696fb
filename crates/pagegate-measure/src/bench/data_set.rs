//! `check --field`, beside the same pages in a folder.

use std::fs;
use std::process::Command;

use anyhow::Result;
use serde_json::json;

use super::process::{Call, batches};
use super::timing::size;
use super::{Bench, Row, ms, race};

const WITHIN_FOLDER: Option<f64> = Some(1.5);

pub(super) fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (name, pages) in batches(bench)? {
        let project = bench.folder("data-set")?;
        fs::create_dir(project.join("site"))?;
        // The repository's own ignore rules must not hide the pages.
        fs::create_dir(project.join(".git"))?;
        let (mut plain, mut replies) = (String::new(), String::new());
        for (index, page) in pages.iter().enumerate() {
            fs::write(project.join(format!("site/{index}.html")), page)?;
            let (page, model) = (String::from_utf8_lossy(page), index % 25);
            let reply = format!("Here it is:\n\n```html\n{page}\n```\n\nOpen it in a browser.");
            plain += &format!("{}\n", json!({"model": model, "answer": page}));
            replies += &format!("{}\n", json!({"model": model, "answer": reply}));
        }
        let check = |arguments: &str| {
            let mut command = Command::new(&bench.pagegate);
            command.current_dir(&project).arg("check").args(arguments.split(' '));
            Call { command, input: None, code: 1 }
        };
        for (kind, flags, lines) in
            [("pages", "", plain), ("replies with those pages", " --reply", replies)]
        {
            fs::write(project.join("set.jsonl"), &lines)?;
            let (mut set, mut folder) =
                (check(&format!("set.jsonl --field answer --by model{flags}")), check("site"));
            let times = race(bench.budget(), [&mut || set.run(), &mut || folder.run()]);
            let what =
                if flags.is_empty() { &format!("{} {name} {kind}", pages.len()) } else { kind };
            let work = format!("`pagegate check --field`, {what}, {}", size(lines.len()));
            let row = Row::new(work, format!("{}, {:.1} MB", ms(times[0]), set.peak_megabytes()?));
            rows.push(row.within("the folder", times, WITHIN_FOLDER));
        }
    }
    Ok(rows)
}

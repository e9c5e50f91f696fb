//! A folder at the level `browser`, beside a plain Playwright loop in the same browser.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use pagegate_gate::{Candidate, Gate};

use super::generate::{self, Kind};
use super::{Bench, Row, ms, time};
use crate::labelled::pages_in;
use crate::mirror::Mirror;

const PROGRAMS: [&str; 2] = ["chromium-headless-shell", "chromium"];
const PAGES: usize = 60;

pub(super) fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let (mirror, mut rows) = (Mirror::start()?, Vec::new());
    let programs: Vec<_> = PROGRAMS.iter().filter_map(|it| which::which(it).ok()).collect();
    ensure!(!programs.is_empty(), "it needs {}", PROGRAMS.join(" or "));
    for (name, pages) in sets(bench)? {
        let folder = bench.folder("browser")?;
        // The repository's own ignore rules must not hide the pages.
        fs::create_dir(folder.join(".git"))?;
        for (number, page) in pages.iter().enumerate() {
            fs::write(folder.join(format!("{number}.html")), page)?;
        }
        let no_sandbox = mirror.settings().no_sandbox;
        let config = format!("[browser]\nmirror = '{}'\nno_sandbox = {no_sandbox}", mirror.url);
        fs::write(folder.join("pagegate.toml"), config)?;
        // So that the mirror has each library before the clock runs.
        blocked_by_pagegate(bench, &programs[0], &folder)?;

        for program in &programs {
            let settle = mirror.settings().settle.0.as_millis().to_string();
            let peer = duct::cmd!(
                "node",
                bench.peers.file("playwright.mjs")?,
                program,
                &mirror.url,
                settle,
                &folder
            );
            let (mut blocked, mut throwing) = (Ok(0), Ok(String::new()));
            let ours = time(|| blocked = blocked_by_pagegate(bench, program, &folder));
            let theirs = time(|| throwing = peer.read());
            let (count, program) = (pages.len(), program.file_name().unwrap_or_default().display());
            let work = format!("`pagegate check --level browser`, {count} {name}, in {program}");
            let measured = format!("{} a page, {} blocked", ms(ours / count as u32), blocked?);
            let row = Row::new(work, measured).faster(
                "Playwright",
                [ours, theirs].map(|it| it / count as u32),
                Some(2.0),
            );
            rows.push(row.beside(format!("it sees {} throw", throwing?)));
        }
    }
    Ok(rows)
}

fn blocked_by_pagegate(bench: &Bench, program: &Path, folder: &Path) -> Result<usize> {
    let check = duct::cmd!(&bench.pagegate, "check", "--level", "browser", "--format", "json");
    let lines = check.dir(folder).env("CHROME_PATH", program).unchecked().stderr_null().read()?;
    ensure!(
        !lines.is_empty() && !lines.contains("BROWSER_UNAVAILABLE"),
        "no page was loaded: {lines}"
    );
    Ok(lines.matches(r#""outcome":"blocked""#).count())
}

/// Only pages that pass the static checks, so that both sides load them all. pagegate skips WebGL's
/// drawing, so one set has none.
fn sets(bench: &Bench) -> Result<Vec<(String, Vec<Vec<u8>>)>> {
    let Some(data) = bench.data.as_ref().filter(|_| !bench.quick) else {
        let count = if bench.quick { 4 } else { PAGES };
        let pages =
            (0..count).map(|seed| generate::page(Kind::ALL[0], 20_000, seed as u64).into_bytes());
        return Ok(vec![("generated pages".to_owned(), pages.collect())]);
    };
    let mut pages: Vec<_> = pages_in(data)?.into_iter().map(|page| page.bytes).collect();
    pages.retain(|page| {
        Gate::default().check(&Candidate::in_memory("index.html", &**page)).is_deliverable()
    });
    let spread = |pages: &[Vec<u8>]| {
        pages.iter().step_by((pages.len() / PAGES).max(1)).take(PAGES).cloned().collect()
    };
    let of_all = spread(&pages);
    pages.retain(|page| !String::from_utf8_lossy(page).to_lowercase().contains("webgl"));
    Ok(vec![
        ("real pages".to_owned(), of_all),
        ("real pages with no WebGL".to_owned(), spread(&pages)),
    ])
}

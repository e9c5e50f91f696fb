//! The hook after an agent's write of a script that many pages load.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::generate::{self, Kind};
use super::process::hook;
use super::timing::size;
use super::{Bench, Row, ms, race, time};

const PAGE_BYTES: usize = 10_000;

pub(super) fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let scripts = [
        ("an app's script", generate::script(60_000, 1)),
        ("a bundle", generate::script(if bench.quick { 600_000 } else { 2_000_000 }, 1)),
    ];
    scripts.iter().map(|(name, script)| row(bench, name, script)).collect()
}

fn row(bench: &Bench, name: &str, script: &str) -> Result<Row> {
    let count = if bench.quick { 20 } else { 300 };
    let (lone, (many, pages)) = (site(bench, script, 1)?.0, site(bench, script, count)?);
    let [mut lone, mut many] = [hook(bench, &lone)?, hook(bench, &many)?];
    let mut read = || time(|| pages.iter().map(|it| fs::read(it).unwrap().len()).sum::<usize>());
    let [ours, lone, read] =
        race(bench.budget(), [&mut || many.run(), &mut || lone.run(), &mut read]);

    // The hook must see the last of the pages, or its time would mean nothing.
    fs::write(
        &pages[count - 1],
        "<!doctype html><script src=../app.js></script><script>let SHARED</script>",
    )?;
    ensure!(many.output()?.contains("SHARED"), "the hook missed a page");

    let work = format!("`pagegate hook`, {name} of {} that {count} pages load", size(script.len()));
    let beside = format!("{} for one page; {} to read the pages", ms(lone), ms(read));
    Ok(Row::new(work, ms(ours))
        .beside(format!("{:.1}× {beside}", ours.div_duration_f64(lone)))
        .goal("within 3× one page, plus that read", ours <= 3 * lone + read))
}

/// The paths of the script and of the pages, which are in a folder beside it.
fn site(bench: &Bench, script: &str, count: usize) -> Result<(PathBuf, Vec<PathBuf>)> {
    let project = bench.folder("shared-script")?;
    [".git", "pages"].iter().try_for_each(|name| fs::create_dir(project.join(name)))?;
    fs::write(project.join("app.js"), format!("{script}const SHARED = 1;\n"))?;
    let page = |index: usize| {
        let page = generate::page(Kind::Markup, PAGE_BYTES, index as u64);
        let path = project.join(format!("pages/{index}.html"));
        fs::write(&path, page.replace("</head>", "<script src=\"../app.js\"></script>\n</head>"))?;
        Ok(path)
    };
    Ok((project.join("app.js"), (0..count).map(page).collect::<Result<_>>()?))
}

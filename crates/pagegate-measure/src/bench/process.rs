//! The command line, as a new process for each call, beside Biome and ESLint.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::generate::{self, Kind};
use super::timing::size;
use super::{Bench, Row, ms, race, time};

const MOST_MEGABYTES: f64 = 15.0;
const COLD_TIMES_BIOME: f64 = 4.9;
const FOLDER_TIMES_BIOME: f64 = 4.4;

/// A command, the file on its standard input, and the exit code that shows that it did its work.
pub(super) struct Call {
    pub(super) command: Command,
    pub(super) input: Option<PathBuf>,
    pub(super) code: i32,
}

pub(super) fn cold_rows(bench: &Bench) -> Result<Vec<Row>> {
    // Each tool must find the broken page's fault, or its time would mean nothing.
    let broken = bench.project("cold-broken", &bench.page.broken)?;
    for mut call in tools(bench, &broken, "index.html", 1)? {
        call.run();
    }
    hook(bench, &broken.join("index.html"))?.run();
    let repaired = fs::read(broken.join("index.html"))?;
    ensure!(repaired == bench.page.reference, "the hook did not repair the broken page");

    let project = bench.project("cold", &bench.page.reference)?;
    let [mut check, mut biome, mut eslint] = tools(bench, &project, "index.html", 0)?;
    let mut hook = hook(bench, &project.join("index.html"))?;
    let [check_time, hook_time, biome_time] =
        race(bench.budget() * 2, [&mut || check.run(), &mut || hook.run(), &mut || biome.run()]);
    let [eslint_time] = race(bench.budget(), [&mut || eslint.run()]);

    let biome_memory = format!("Biome takes {:.0} MB", biome.peak_megabytes()?);
    let rows =
        [("check", check, check_time), ("hook", hook, hook_time)].map(|(name, call, ours)| {
            let megabytes = call.peak_megabytes()?;
            let work = format!("`pagegate {name}`, {}, cold", size(bench.page.reference.len()));
            Ok(Row::new(work, format!("{}, {megabytes:.1} MB", ms(ours)))
                .faster("Biome", [ours, biome_time], (name == "check").then_some(COLD_TIMES_BIOME))
                .faster("ESLint", [ours, eslint_time], None)
                .beside(&biome_memory)
                .goal(format!("under {MOST_MEGABYTES} MB"), megabytes < MOST_MEGABYTES))
        });
    rows.into_iter().collect()
}

pub(super) fn folder_rows(bench: &Bench) -> Result<Vec<Row>> {
    batches(bench)?
        .into_iter()
        .map(|(name, pages)| folder(bench, &name, pages.into_iter()))
        .collect()
}

/// Many pages, some of them broken, with what to call them.
pub(super) fn batches(bench: &Bench) -> Result<Vec<(String, Vec<Vec<u8>>)>> {
    let count = if bench.quick { 60 } else { 3_000 };
    let generated = (0..count).map(|index| {
        // The peers cannot parse JSX in a page. Three pages in a hundred are broken.
        let kind = Kind::ALL.into_iter().filter(|kind| *kind != Kind::Jsx).cycle().nth(index);
        let page = generate::page(kind.unwrap(), 4_000 + index % 33 * 1_000, index as u64);
        if index % 100 < 3 { generate::with_fault(&page) } else { page }.into_bytes()
    });
    let mut batches = vec![("generated".to_owned(), generated.collect())];
    if let Some(data) = &bench.data {
        let mut real = Vec::new();
        for group in ["pages/broken", "pages/working"].map(|group| data.join(group)) {
            let entries = fs::read_dir(&group).with_context(|| group.display().to_string())?;
            for entry in entries {
                real.push(fs::read(entry?.path())?);
            }
        }
        let name = format!("copies of {} real", real.len());
        batches.push((name, real.into_iter().cycle().take(count).collect()));
    }
    Ok(batches)
}

fn folder(bench: &Bench, name: &str, pages: impl Iterator<Item = Vec<u8>>) -> Result<Row> {
    let project = bench.folder("folder")?;
    let (mut count, mut bytes) = (0, 0);
    for page in pages {
        let folder = project.join(format!("site/{}", count / 30));
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("{count}.html")), &page)?;
        (count, bytes) = (count + 1, bytes + page.len());
    }
    let [mut check, mut biome, mut eslint] = tools(bench, &project, "site", 1)?;
    // The repository's own ignore rules, which cover this folder, must not hide its pages.
    fs::create_dir(project.join(".git"))?;
    let [ours, biome] = race(bench.budget(), [&mut || check.run(), &mut || biome.run()]);
    let work = format!("`pagegate check`, a folder of {count} {name} pages, {}", size(bytes));
    Ok(Row::new(work, format!("{}, {:.1} MB", ms(ours), check.peak_megabytes()?))
        .faster("Biome", [ours, biome], Some(FOLDER_TIMES_BIOME))
        .faster("ESLint", [ours, eslint.run()], None))
}

/// pagegate, Biome and ESLint, each on `path` in `project`.
fn tools(bench: &Bench, project: &Path, path: &str, code: i32) -> Result<[Call; 3]> {
    let mut check = Command::new(&bench.pagegate);
    check.current_dir(project).arg("check");
    Ok([check, bench.peers.biome(project)?, bench.peers.eslint(project)?].map(|mut command| {
        command.arg(path);
        Call { command, input: None, code }
    }))
}

/// The hook that follows an agent's write of `file`, at the top of its project.
pub(super) fn hook(bench: &Bench, file: &Path) -> Result<Call> {
    let project = file.parent().expect("it is in a folder");
    let payload = json!({
        "session_id": "bench",
        "cwd": project,
        "hook_event_name": "PostToolUse",
        "tool_name": "Write",
        "tool_input": {
            "file_path": file,
            "content": String::from_utf8_lossy(&fs::read(file)?),
        },
    });
    let state = bench.folder("hook")?;
    let input = state.join("payload.json");
    fs::write(&input, payload.to_string())?;
    let mut command = Command::new(&bench.pagegate);
    command.current_dir(project).args(["hook", "claude"]);
    command.env("XDG_STATE_HOME", &state).env("XDG_CACHE_HOME", &state);
    Ok(Call { command, input: Some(input), code: 0 })
}

impl Call {
    pub(super) fn run(&mut self) -> Duration {
        let stdin = self.stdin();
        self.command.stdin(stdin).stdout(Stdio::null()).stderr(Stdio::null());
        time(|| {
            let code = self.command.status().map(|status| status.code());
            assert_eq!(code.ok(), Some(Some(self.code)), "{:?}", self.command);
        })
    }

    pub(super) fn output(&mut self) -> Result<String> {
        let stdin = self.stdin();
        Ok(String::from_utf8(self.command.stdin(stdin).stdout(Stdio::piped()).output()?.stdout)?)
    }

    /// Through GNU time, since a child of this large process would inherit its peak.
    pub(super) fn peak_megabytes(&self) -> Result<f64> {
        let mut timed = Command::new("time");
        timed.args(["-f", "%M"]).arg(self.command.get_program()).args(self.command.get_args());
        timed.envs(self.command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        timed.current_dir(self.command.get_current_dir().unwrap_or(Path::new(".")));
        let output = timed.stdin(self.stdin()).output().context("peak memory needs GNU time")?;
        ensure!(output.status.code() == Some(self.code), "{timed:?} failed");
        let stderr = String::from_utf8_lossy(&output.stderr);
        let kibibytes: f64 = stderr.lines().last().unwrap_or_default().parse()?;
        Ok(kibibytes * 1024.0 / 1e6)
    }

    fn stdin(&self) -> Stdio {
        self.input.as_ref().map_or(Stdio::null(), |path| File::open(path).unwrap().into())
    }
}

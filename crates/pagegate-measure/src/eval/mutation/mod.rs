//! Scores repair: injects a seeded fault into a working script, and classes what the gate makes of
//! it as restored (the same syntax tree), refused or wrong.

mod corpus;
mod edits;
mod fault;
mod several;
mod slips;
mod subject;
mod tools;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, hash};

use anyhow::{Result, ensure};
use pagegate_contract::Level;
use pagegate_gate::Candidate;
use pagegate_syntax::Edit;
use rayon::prelude::*;

use super::grade::gate_at;
use super::same_program::same_program;
use corpus::{Part, read_pages};
use fault::FaultKind;
pub(super) use several::run as run_several;
use subject::{Layout, Subject};

const DRAWS: u64 = 400;

/// The most wrong repairs of a kind of damage that can pass for a slip.
const MOST_PERCENT_UNSEEN: usize = 3;

#[derive(Debug, clap::Args)]
#[group(id = "mutation", requires = "injected", multiple = true)]
pub(super) struct Options {
    /// Mutants of each kind; with --several-faults, scripts
    #[arg(long, default_value_t = 300, default_value_if("several_faults", "true", "400"))]
    mutants: u64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Change each script's white space before the fault goes in
    #[arg(long, value_enum, default_value_t = Layout::AsWritten)]
    layout: Layout,
    /// The pages to use
    #[arg(long, value_enum, default_value_t = Part::All)]
    pages: Part,
    /// Only the kinds of fault whose name holds this text
    #[arg(long, value_name = "TEXT")]
    fault: Vec<String>,
    /// Write each mutant that was not restored into this folder
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Draws that may fail to give a broken page before a mutant is left out.
    #[arg(skip = DRAWS)]
    draws: u64,
}

impl Options {
    fn of(mutants: u64, layout: Layout) -> Self {
        Self {
            mutants,
            seed: 1,
            layout,
            pages: Part::All,
            fault: Vec::new(),
            keep: None,
            draws: DRAWS,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
enum Class {
    Restored,
    Refused,
    Wrong,
}

struct Mutant {
    /// The page that it was made from, and the line of the fault.
    origin: String,
    broken: String,
    meant: String,
}

struct Score {
    kind: &'static FaultKind,
    /// The class of each mutant, and how long the gate took over it.
    results: Vec<(Class, Duration)>,
}

impl Score {
    fn count(&self, class: Class) -> usize {
        self.results.iter().filter(|(other, _)| *other == class).count()
    }

    fn is_too_wrong(&self) -> bool {
        let percent = if self.kind.can_pass_for_slip { MOST_PERCENT_UNSEEN } else { 0 };
        self.count(Class::Wrong) > (self.results.len() * percent).div_ceil(100)
    }

    fn restored_percent(&self) -> f64 {
        100.0 * self.count(Class::Restored) as f64 / self.results.len().max(1) as f64
    }
}

/// Mutates the working pages of the data folder and prints the table. Fails on any wrong repair and, for
/// scripts as written, on a missed goal.
pub(super) fn run(data: &Path, options: &Options) -> Result<()> {
    let scores = score(&read_pages(data, options.pages)?, options)?;
    let mut table = comfy_table::Table::new();
    table.load_style(comfy_table::presets::ASCII_MARKDOWN);
    table.set_header(["Fault", "Mutants", "Restored", "Goal", "Refused", "Wrong"]);
    for score in &scores {
        table.add_row([
            score.kind.name.to_owned(),
            score.results.len().to_string(),
            format!("{:.1}%", score.restored_percent()),
            score.kind.goal.map_or(String::new(), |goal| format!("{goal}%")),
            score.count(Class::Refused).to_string(),
            score.count(Class::Wrong).to_string(),
        ]);
    }
    println!("{table}");
    let times = sorted_refusal_times(&scores);
    let rank = |percent: usize| {
        times
            .get((times.len() * percent).div_ceil(100).saturating_sub(1))
            .copied()
            .unwrap_or_default()
    };
    println!(
        "\n{} refusals: p50 {:.1?}, p99 {:.1?}, slowest {:.1?}",
        times.len(),
        rank(50),
        rank(99),
        rank(100)
    );

    let too_wrong: Vec<&str> =
        scores.iter().filter(|it| it.is_too_wrong()).map(|it| it.kind.name).collect();
    ensure!(
        too_wrong.is_empty(),
        "wrong repairs of: {}; --keep DIR writes them out",
        too_wrong.join(", ")
    );
    let misses_goal =
        |score: &&Score| score.kind.goal.is_some_and(|goal| score.restored_percent() < goal.into());
    let missed: Vec<&str> =
        scores.iter().filter(misses_goal).map(|score| score.kind.name).collect();
    ensure!(
        missed.is_empty() || options.layout != Layout::AsWritten,
        "below the goal: {}",
        missed.join(", ")
    );
    Ok(())
}

fn score(pages: &[Vec<Subject>], options: &Options) -> Result<Vec<Score>> {
    let is_wanted = |kind: &&FaultKind| {
        options.fault.is_empty() || options.fault.iter().any(|text| kind.name.contains(text))
    };
    let score_kind = |kind: &'static FaultKind| {
        let results = (0..options.mutants).into_par_iter().filter_map(|index| {
            let mutant = draw(pages, kind, options, index)?;
            let started = Instant::now();
            let repaired = repair(&mutant.broken);
            let elapsed = started.elapsed();
            let class = match &repaired {
                None => Class::Refused,
                Some(repaired) if same_program(repaired, &mutant.meant) => Class::Restored,
                Some(_) => Class::Wrong,
            };
            Some(
                keep(options, kind, &mutant, class, repaired.as_deref()).map(|()| (class, elapsed)),
            )
        });
        Ok(Score { kind, results: results.collect::<Result<_>>()? })
    };
    [slips::KINDS, edits::KINDS, tools::KINDS]
        .into_iter()
        .flatten()
        .filter(is_wanted)
        .map(score_kind)
        .collect()
}

/// The `index`th mutant of a kind. A mutation that leaves the page valid is drawn again, since
/// there is then nothing for a syntax gate to see.
fn draw(pages: &[Vec<Subject>], kind: &FaultKind, options: &Options, index: u64) -> Option<Mutant> {
    let hasher = hash::BuildHasherDefault::<hash::DefaultHasher>::default();
    let mut random = fastrand::Rng::with_seed(hash::BuildHasher::hash_one(
        &hasher,
        (options.seed, kind.name, index),
    ));
    (0..options.draws).find_map(|_| {
        let scripts = random.choice(pages)?;
        let subject = options.layout.apply(random.choice(scripts)?, &mut random)?;
        let mutation = (kind.inject)(&subject, &mut random)?;
        let [broken, meant] = [&mutation.broken, &mutation.meant]
            .map(|edits| subject.page_with(&Edit::apply_all(&subject.code, edits)));
        let line = subject.around.0.matches('\n').count()
            + subject.code[..mutation.broken[0].range.start].matches('\n').count()
            + 1;
        let origin = format!("{}-{line}", subject.name.trim_end_matches(".html"));
        (is_broken(&broken) && !is_broken(&meant)).then_some(Mutant { origin, broken, meant })
    })
}

fn is_broken(page: &str) -> bool {
    !gate_at(Level::Syntax).is_spotless(&Candidate::in_memory("index.html", page))
}

fn repair(page: &str) -> Option<String> {
    // The time is measured around this, so a refusal that would have used up its second shows.
    let report = gate_at(Level::Syntax).fix(&Candidate::in_memory("index.html", page));
    report.repair().map(|repair| String::from_utf8_lossy(&repair.after).into_owned())
}

fn keep(
    options: &Options,
    kind: &FaultKind,
    mutant: &Mutant,
    class: Class,
    repaired: Option<&str>,
) -> Result<()> {
    let Some(folder) = options.keep.as_ref().filter(|_| class != Class::Restored) else {
        return Ok(());
    };
    let folder =
        folder.join(class.to_string()).join(kind.name.replace('/', "")).join(&mutant.origin);
    fs::create_dir_all(&folder)?;
    let pages = [
        ("broken.html", Some(mutant.broken.as_str())),
        ("meant.html", Some(&mutant.meant)),
        ("repaired.html", repaired),
    ];
    for (name, page) in pages {
        page.map_or(Ok(()), |page| fs::write(folder.join(name), page))?;
    }
    Ok(())
}

/// How long the gate takes over each mutant that it refuses, in ascending order.
pub(crate) fn refusal_times(data: &Path, quick: bool) -> Result<Vec<Duration>> {
    let options = Options::of(if quick { 10 } else { 300 }, Layout::AsWritten);
    Ok(sorted_refusal_times(&score(&read_pages(data, options.pages)?, &options)?))
}

fn sorted_refusal_times(scores: &[Score]) -> Vec<Duration> {
    let refusals = scores
        .iter()
        .flat_map(|score| &score.results)
        .filter(|(class, _)| *class == Class::Refused);
    let mut times: Vec<Duration> = refusals.map(|(_, time)| *time).collect();
    times.sort();
    times
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score_fixtures(mutants: u64, layout: Layout) -> Vec<Score> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/six-errors");
        score(
            &read_pages(&folder, Part::All).unwrap(),
            &Options { draws: 6, ..Options::of(mutants, layout) },
        )
        .unwrap()
    }

    #[test]
    fn faults_in_our_own_page_are_restored_or_refused() {
        for score in score_fixtures(6, Layout::AsWritten) {
            assert_eq!(score.count(Class::Wrong), 0, "{}", score.kind.name);
            assert!(
                score.kind.goal.is_none() || score.count(Class::Restored) > 0,
                "{}",
                score.kind.name
            );
        }
    }

    #[test]
    fn no_repair_is_wrong_without_indentation() {
        let scores = score_fixtures(3, Layout::Minified);
        assert!(scores.iter().any(|score| score.count(Class::Restored) > 0));
        for score in scores {
            assert_eq!(score.count(Class::Wrong), 0, "{}", score.kind.name);
        }
    }
}

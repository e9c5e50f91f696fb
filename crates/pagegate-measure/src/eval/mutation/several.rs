//! Scores diagnosis: puts three independent faults into a working script, and counts those that a
//! tool locates in one run.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use pagegate_contract::{Diagnostic, Level};
use pagegate_gate::Candidate;
use pagegate_syntax::{Edit, Grammar};
use rayon::prelude::*;

use super::corpus::read_pages;
use super::subject::Subject;
use super::{DRAWS, Options, slips};
use crate::eval::grade::gate_at;
use crate::peers::Peers;

#[rustfmt::skip]
const KINDS: [&str; 8] =
    ["lost (", "missing )", "missing ]", "lost +", "lost comma", "lost quote", "extra )", "mismatched quote"];
const FAULTS: usize = 3;
const FEWEST_LINES_APART: usize = 21;
const LEAST_PERCENT: usize = 85;

struct Mutant {
    code: String,
    grammar: Grammar,
    /// Those of its faults.
    lines: Vec<usize>,
}

/// For each diagnostic, its own line and those of its labels.
type Answer = Vec<Vec<usize>>;

pub(in crate::eval) fn run(data: &Path, options: &Options) -> Result<()> {
    let pages = read_pages(data, options.pages)?;
    let mutants: Vec<_> = (0..options.mutants)
        .into_par_iter()
        .filter_map(|index| draw(&pages, options, index))
        .collect();
    ensure!(!mutants.is_empty(), "{} holds no script that is long enough", data.display());
    let folder = tempfile::tempdir()?;
    let files: Vec<_> =
        (0..mutants.len()).map(|index| folder.path().join(format!("{index}.js"))).collect();
    mutants.iter().zip(&files).try_for_each(|(mutant, file)| fs::write(file, &mutant.code))?;

    let ours: Vec<_> = mutants.par_iter().map(diagnose).collect();
    let [typescript, quick_lint] = Peers::new()?.fault_lines(&files)?;
    let mut table = comfy_table::Table::new();
    table.load_style(comfy_table::presets::ASCII_MARKDOWN);
    let (faults, scripts) = (mutants.len() * FAULTS, mutants.len());
    table.set_header([
        String::new(),
        format!("Faults located, of {faults}"),
        format!("Scripts with all and nothing false, of {scripts}"),
    ]);
    for (name, answers) in [
        ("TypeScript 5.9's parser", &typescript),
        ("quick-lint-js 3.2", &quick_lint),
        ("pagegate", &ours),
    ] {
        let (located, whole) = score(&mutants, answers);
        table.add_row([name.to_owned(), located.to_string(), whole.to_string()]);
    }
    println!("{table}");

    if let Some(kept) = &options.keep {
        fs::create_dir_all(kept)?;
        for (index, (mutant, _)) in
            mutants.iter().zip(&ours).enumerate().filter(|(_, (it, answer))| !it.is_told_by(answer))
        {
            let lines: Vec<_> = mutant.lines.iter().map(usize::to_string).collect();
            fs::write(kept.join(format!("{index}-{}.html", lines.join("-"))), mutant.page())?;
        }
    }
    ensure!(
        score(&mutants, &ours).1 * 100 >= LEAST_PERCENT * scripts,
        "below the goal of {LEAST_PERCENT}%"
    );
    Ok(())
}

fn score(mutants: &[Mutant], answers: &[Answer]) -> (usize, usize) {
    let pairs = || mutants.iter().zip(answers);
    (
        pairs().map(|(it, answer)| it.located_by(answer)).sum(),
        pairs().filter(|(it, answer)| it.is_told_by(answer)).count(),
    )
}

/// Each of its faults breaks the script on its own.
fn draw(pages: &[Vec<Subject>], options: &Options, index: u64) -> Option<Mutant> {
    let mut random = fastrand::Rng::with_seed(options.seed << 32 | index);
    let kinds: Vec<_> = slips::KINDS.iter().filter(|kind| KINDS.contains(&kind.name)).collect();
    (0..DRAWS).find_map(|_| {
        let scripts = random.choice(pages)?;
        let subject = options.layout.apply(random.choice(scripts)?, &mut random)?;
        let mut faults: Vec<(usize, Edit)> = Vec::new();
        for _ in 0..FAULTS {
            let kind = random.choice(&kinds)?;
            let fault = (0..20).find_map(|_| {
                let edit = (kind.inject)(&subject, &mut random)?.broken.pop()?;
                let line = subject.code[..edit.range.start].matches('\n').count() + 1;
                let is_apart =
                    faults.iter().all(|(other, _)| other.abs_diff(line) >= FEWEST_LINES_APART);
                let breaks = || {
                    !subject.is_valid(&Edit::apply_all(&subject.code, std::slice::from_ref(&edit)))
                };
                (is_apart && breaks()).then_some((line, edit))
            });
            faults.push(fault?);
        }
        faults.sort_by_key(|(line, _)| *line);
        let (lines, edits): (Vec<_>, Vec<_>) = faults.into_iter().unzip();
        Some(Mutant {
            code: Edit::apply_all(&subject.code, &edits),
            grammar: subject.grammar,
            lines,
        })
    })
}

fn diagnose(mutant: &Mutant) -> Answer {
    let report = gate_at(Level::Syntax).check(&Candidate::in_memory("index.html", mutant.page()));
    let lines = |it: &Diagnostic| {
        it.labels.iter().map(|it| it.line).chain([it.line]).map(|it| it as usize).collect()
    };
    report.diagnostics().iter().map(lines).collect()
}

impl Mutant {
    /// Its lines are those of the code.
    fn page(&self) -> String {
        let kind = match self.grammar {
            Grammar::Module => " type=module",
            Grammar::Jsx => " type=text/babel",
            _ => "",
        };
        format!("<script{kind}>{}</script>", self.code)
    }

    fn located_by(&self, answer: &Answer) -> usize {
        self.lines
            .iter()
            .filter(|&&line| answer.iter().flatten().any(|it| it.abs_diff(line) <= 1))
            .count()
    }

    fn is_told_by(&self, answer: &Answer) -> bool {
        let is_true = |lines: &Vec<usize>| {
            lines.iter().any(|it| self.lines.iter().any(|line| it.abs_diff(*line) <= 1))
        };
        self.located_by(answer) == FAULTS && answer.iter().all(is_true)
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Layout, Part};
    use super::*;

    fn mutants() -> Vec<Mutant> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/six-errors");
        let (pages, options) =
            (read_pages(&folder, Part::All).unwrap(), Options::of(0, Layout::AsWritten));
        (0..12).into_par_iter().map(|index| draw(&pages, &options, index).unwrap()).collect()
    }

    #[test]
    fn three_faults_in_our_own_page_are_mostly_told_at_once() {
        let mutants = mutants();
        let answers: Vec<_> = mutants.par_iter().map(diagnose).collect();
        assert!(score(&mutants, &answers).1 * 100 >= LEAST_PERCENT * mutants.len(), "{answers:?}");
    }

    #[test]
    fn a_missed_fault_and_a_false_one_both_count() {
        let mutant =
            Mutant { code: String::new(), grammar: Grammar::Classic, lines: vec![10, 40, 70] };
        assert!(mutant.is_told_by(&vec![vec![9], vec![55, 41], vec![70]]));
        assert!(!mutant.is_told_by(&vec![vec![9], vec![42], vec![70]]));
        assert!(!mutant.is_told_by(&vec![vec![9], vec![40], vec![70], vec![90]]));
    }
}

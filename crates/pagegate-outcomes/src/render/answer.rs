//! What a report leads with: its answer in plain words, and the tables of tasks behind it.

use pagegate_core::harmless;

use super::{count, number};
use crate::query::time_of;
use crate::{Breakdown, GateSpan, Report, Tasks, Trend, Unit};

const MOST_CAUSES: usize = 10;

pub(super) struct TaskTable {
    pub(super) title: String,
    /// What a row's name is.
    pub(super) subject: String,
    /// What a row's remark is.
    pub(super) remark: &'static str,
    /// Whether every task in it arrived broken.
    pub(super) is_of_broken: bool,
    pub(super) rows: Vec<TaskRow>,
}

pub(super) struct TaskRow {
    pub(super) name: String,
    pub(super) remark: String,
    pub(super) tasks: Tasks,
}

/// One way in which a broken task can end.
pub(super) struct Ending {
    pub(super) title: &'static str,
    /// Its pattern in a chart.
    pub(super) class: &'static str,
    pub(super) count: fn(&Tasks) -> u64,
}

impl Report {
    /// The first sentence is the answer.
    pub(super) fn answer(&self) -> Vec<String> {
        let tasks = &self.breakdown.tasks;
        let all = count(tasks.total, "task", "tasks");
        let lead = match tasks {
            Tasks { total: 0, .. } if self.window().is_some() => {
                "No task began in this window.".to_owned()
            }
            Tasks { total: 0, .. } => "No record shows a page that the gate judged.".to_owned(),
            Tasks { arrived_broken: 0, .. } => format!("Of {all}, none arrived broken."),
            _ => format!(
                "Of {all}, {} arrived broken: {} repaired, {} saved by a retry, and {} never worked.",
                number(tasks.arrived_broken),
                count(tasks.repaired, "was", "were"),
                count(tasks.saved_by_retry, "was", "were"),
                number(tasks.never_worked),
            ),
        };
        let others = [
            (
                tasks.fixable,
                "of the broken was only checked, and `fix` would repair it",
                "of the broken were only checked, and `fix` would repair them",
            ),
            (
                tasks.ended_otherwise,
                "of the broken worked at one time, but its task did not end well",
                "of the broken worked at one time, but their tasks did not end well",
            ),
            (tasks.clean, "was clean", "were clean"),
            (
                tasks.broke_later,
                "arrived clean and was broken later",
                "arrived clean and were broken later",
            ),
            (tasks.unchecked, "could not be checked in full", "could not be checked in full"),
        ];
        let others = others.into_iter().filter(|(number, ..)| *number > 0);
        [lead]
            .into_iter()
            .chain(others.map(|(number, one, many)| count(number, one, many) + "."))
            .collect()
    }

    /// The window that was asked for, else the days that the tasks span.
    pub(super) fn period(&self) -> Option<String> {
        self.window().or_else(|| {
            let days =
                || self.breakdown.gates.iter().filter_map(|gate| gate.days.as_ref()).flatten();
            Some(format!("{}, UTC", span(days().min()?, days().max()?)))
        })
    }

    fn window(&self) -> Option<String> {
        let time = |at| time_of(at, "%F %R");
        match (self.since.map(time), self.until.map(time)) {
            (Some(since), Some(until)) => Some(format!("From {since} until {until}, UTC")),
            (Some(since), None) => Some(format!("Since {since}, UTC")),
            (None, until) => until.map(|until| format!("Until {until}, UTC")),
        }
    }
}

impl Breakdown {
    /// The rare ones appear only when they happened.
    pub(super) fn endings(&self) -> Vec<Ending> {
        let ending = |title, class, count| Ending { title, class, count };
        let usual = [
            ending("Repaired", "repaired", |it| it.repaired),
            ending("Saved by a retry", "retried", |it| it.saved_by_retry),
            ending("Never worked", "dead", |it| it.never_worked),
        ];
        let rare = [
            ending("Fixable", "fixable", |it| it.fixable),
            ending("Other", "other", |it| it.ended_otherwise),
        ];
        usual.into_iter().chain(rare.into_iter().filter(|it| (it.count)(&self.tasks) > 0)).collect()
    }

    /// None is empty.
    pub(super) fn tables(&self) -> Vec<TaskTable> {
        let trend = self.trend.iter().filter(|it| it.is_asked_for || it.periods.len() > 1);
        let mut tables: Vec<_> = trend.map(|trend| self.trend_table(trend)).collect();
        if self.gates.len() > 1 {
            let row = |gate: &GateSpan| TaskRow {
                name: gate.name(),
                remark: gate
                    .days
                    .as_ref()
                    .map_or("no time".into(), |[first, last]| span(first, last)),
                tasks: gate.tasks,
            };
            let title = "The gate changed, so these figures do not all compare";
            tables.push(TaskTable::new(title, "Gate", "In use", self.gates.iter().map(row)));
        }
        for (name, splits) in &self.labels {
            let rows = splits.iter().map(|split| TaskRow {
                name: match split.value.as_deref() {
                    None => "(no such label)".into(),
                    Some("") => "(empty)".into(),
                    Some(value) => harmless(value).into_owned(),
                },
                remark: split.top_cause.map(|it| it.title()).unwrap_or_default().into(),
                tasks: split.tasks,
            });
            let name = harmless(name);
            tables.push(TaskTable::new(&format!("By {name}"), &name, "Most common cause", rows));
        }
        let causes = self.causes.iter().take(MOST_CAUSES);
        let rows = causes.map(|it| TaskRow {
            name: it.code.title().into(),
            remark: it.code.to_string(),
            tasks: it.tasks,
        });
        tables.push(TaskTable {
            is_of_broken: true,
            ..TaskTable::new("Most common causes", "Cause", "Code", rows)
        });
        tables.retain(|table| !table.rows.is_empty());
        tables
    }

    fn trend_table(&self, Trend { unit, periods, .. }: &Trend) -> TaskTable {
        let mut earlier: &[usize] = &[];
        let rows = periods.iter().map(|period| {
            let is_news = self.gates.len() > 1
                && std::mem::replace(&mut earlier, &period.gates) != period.gates;
            let gates: Vec<_> =
                period.gates.iter().filter(|_| is_news).map(|it| self.gates[*it].name()).collect();
            let name = period.start.clone().unwrap_or_else(|| "No time".into());
            TaskRow { name, remark: gates.join(" and "), tasks: period.tasks }
        });
        let (title, subject) =
            if *unit == Unit::Day { ("By day", "Day") } else { ("By week", "Week of") };
        TaskTable::new(title, subject, "Gate, from then on", rows)
    }
}

impl TaskTable {
    pub(super) fn has_remarks(&self) -> bool {
        self.rows.iter().any(|row| !row.remark.is_empty())
    }

    fn new(
        title: &str,
        subject: &str,
        remark: &'static str,
        rows: impl Iterator<Item = TaskRow>,
    ) -> Self {
        Self {
            title: title.into(),
            subject: subject.into(),
            remark,
            is_of_broken: false,
            rows: rows.collect(),
        }
    }
}

impl GateSpan {
    fn name(&self) -> String {
        let version = self.gate_version.as_deref().unwrap_or("no version");
        self.level.map_or_else(|| version.to_owned(), |level| format!("{version} at {level}"))
    }
}

fn span(first: &str, last: &str) -> String {
    if first == last { first.to_owned() } else { format!("{first} to {last}") }
}

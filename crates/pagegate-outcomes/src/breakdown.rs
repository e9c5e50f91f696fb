//! The tasks of a report: in all, over time, by label, by gate and by cause.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use pagegate_contract::{DiagnosticCode, Level};
use serde::Serialize;

use crate::group::version_order;
use crate::labels::LabelStore;
use crate::query::{date_of, day_of};
use crate::tally::Digest;
use crate::task::Task;
use crate::{Query, Tasks, Unit};

/// A label with more values is an id, and splits a report only if it is asked for.
pub(crate) const MOST_VALUES: usize = 200;
const MOST_DAYS: u64 = 31;

#[derive(Debug, Default, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Breakdown {
    /// Of every gate together.
    pub tasks: Tasks,
    /// Absent if no task has a time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trend: Option<Trend>,
    /// For each label's name, its values, the most often broken first.
    pub labels: BTreeMap<String, Vec<LabelSplit>>,
    /// The most common first.
    pub causes: Vec<Cause>,
    /// The oldest first.
    pub gates: Vec<GateSpan>,
    /// The names of the labels that have too many values to be shown unasked.
    #[serde(skip)]
    pub(crate) crowded_labels: Vec<String>,
    /// The tasks whose Runs differ in their labels.
    #[serde(skip)]
    pub(crate) with_mixed_labels: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Trend {
    pub unit: Unit,
    /// Those that have a task, the oldest first.
    pub periods: Vec<Period>,
    #[serde(skip)]
    pub(crate) is_asked_for: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Period {
    /// Its first day. Null for the tasks that have no time.
    pub start: Option<String>,
    pub tasks: Tasks,
    /// The indexes of the gates that judged them.
    pub gates: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LabelSplit {
    /// Null for the tasks that lack the label.
    pub value: Option<String>,
    pub tasks: Tasks,
    pub top_cause: Option<DiagnosticCode>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Cause {
    pub code: DiagnosticCode,
    /// The tasks that arrived with it. One task can have several causes.
    pub tasks: Tasks,
}

/// The tasks that one version of pagegate judged at one level.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GateSpan {
    pub gate_version: Option<String>,
    pub level: Option<Level>,
    /// The first and the last day, if any of them has a time.
    pub days: Option<[String; 2]>,
    pub tasks: Tasks,
}

type GateKey = (Option<Digest>, Option<Level>);

#[derive(Default)]
struct LabelCounts {
    tasks: Tasks,
    causes: BTreeMap<DiagnosticCode, u64>,
}

impl Breakdown {
    /// `tasks` gives the same each time.
    pub(crate) fn of<'a, I: Iterator<Item = Task<'a>>>(
        tasks: impl Fn() -> I,
        query: &Query,
        labels: &LabelStore,
        versions: &HashMap<Digest, String>,
    ) -> Self {
        let mut whole = Self::default();
        let mut causes: BTreeMap<_, Tasks> = BTreeMap::new();
        let mut gates: BTreeMap<GateKey, (Tasks, BTreeSet<u64>)> = BTreeMap::new();
        for task in tasks() {
            whole.tasks.count(task.end);
            whole.with_mixed_labels += u64::from(task.has_mixed_labels);
            task.causes().iter().for_each(|code| causes.entry(code).or_default().count(task.end));
            let (counts, days) = gates.entry(gate_of(&task)).or_default();
            counts.count(task.end);
            days.extend(task.first.at().map(day_of));
        }
        whole.causes = causes.into_iter().map(|(code, tasks)| Cause { code, tasks }).collect();
        whole.causes.sort_by_key(|it| Reverse(it.tasks.total));

        let version = |key: &GateKey| key.0.map(|it| versions[&it].clone());
        let mut gates: Vec<_> = gates.into_iter().collect();
        gates.sort_by_cached_key(|(key, (_, days))| {
            (days.first().copied(), version(key).as_deref().map(version_order))
        });
        let days: BTreeSet<_> = gates.iter().flat_map(|(_, (_, days))| days).collect();
        whole.trend = days.first().zip(days.last()).map(|(&first, &last)| {
            let unit =
                query.unit.unwrap_or(if last - first < MOST_DAYS { Unit::Day } else { Unit::Week });
            let indexes = gates.iter().zip(0..).map(|((key, _), index)| (*key, index)).collect();
            Trend {
                unit,
                periods: periods(tasks(), unit, &indexes),
                is_asked_for: query.unit.is_some(),
            }
        });
        let span = |(key, (tasks, days)): &(GateKey, (Tasks, BTreeSet<u64>))| GateSpan {
            gate_version: version(key),
            level: key.1,
            days: days.first().zip(days.last()).map(|(&first, &last)| [first, last].map(date_of)),
            tasks: *tasks,
        };
        whole.gates = gates.iter().map(span).collect();
        whole.split_by_labels(tasks(), labels, query);
        whole
    }

    fn split_by_labels<'a>(
        &mut self,
        tasks: impl Iterator<Item = Task<'a>>,
        store: &LabelStore,
        query: &Query,
    ) {
        let (shown, crowded): (Vec<_>, Vec<_>) = store
            .by_name()
            .into_iter()
            .partition(|(_, values)| !query.labels.is_empty() || values.len() <= MOST_VALUES);
        self.crowded_labels = crowded.into_iter().map(|(name, _)| name.to_owned()).collect();
        let places = shown.iter().enumerate().flat_map(|(name, (_, values))| {
            values.iter().enumerate().map(move |(value, (key, _))| (*key, (name, value)))
        });
        let places: HashMap<_, _> = places.collect();

        // Each name has one more place, for the tasks that lack it.
        let mut counts: Vec<Vec<LabelCounts>> = shown
            .iter()
            .map(|(_, values)| (0..=values.len()).map(|_| LabelCounts::default()).collect())
            .collect();
        let mut chosen = Vec::new();
        for task in tasks {
            chosen.clear();
            chosen.extend(shown.iter().map(|(_, values)| values.len()));
            for (name, value) in
                store.members(task.first.labels).iter().filter_map(|it| places.get(it))
            {
                chosen[*name] = *value;
            }
            for (of_name, value) in counts.iter_mut().zip(&chosen) {
                let LabelCounts { tasks, causes } = &mut of_name[*value];
                tasks.count(task.end);
                task.causes().iter().for_each(|code| *causes.entry(code).or_default() += 1);
            }
        }
        for ((name, values), counts) in shown.iter().zip(counts) {
            let values = values.iter().map(|(_, value)| Some(*value)).chain([None]);
            let splits = values.zip(counts).filter(|(_, counts)| counts.tasks.total > 0);
            let split = |(value, LabelCounts { tasks, causes }): (Option<&str>, _)| LabelSplit {
                value: value.map(str::to_owned),
                tasks,
                top_cause: causes
                    .into_iter()
                    .min_by_key(|(_, count)| Reverse(*count))
                    .map(|(code, _)| code),
            };
            let mut splits: Vec<_> = splits.map(split).collect();
            splits.sort_by_cached_key(|it| {
                let share = (it.tasks.arrived_broken as f64 / it.tasks.total as f64).to_bits();
                (it.value.is_none(), Reverse(share), it.value.clone())
            });
            if splits.iter().any(|it| it.value.is_some()) {
                self.labels.insert((*name).to_owned(), splits);
            }
        }
    }
}

fn gate_of(task: &Task<'_>) -> GateKey {
    (task.first.gate_version, task.observation.level)
}

fn periods<'a>(
    tasks: impl Iterator<Item = Task<'a>>,
    unit: Unit,
    gates: &BTreeMap<GateKey, usize>,
) -> Vec<Period> {
    let mut periods: BTreeMap<_, (Tasks, BTreeSet<usize>)> = BTreeMap::new();
    for task in tasks {
        let (counts, used) =
            periods.entry(task.first.at().map(|at| unit.start_of(day_of(at)))).or_default();
        counts.count(task.end);
        used.insert(gates[&gate_of(&task)]);
    }
    let period = |(start, (tasks, gates)): (Option<u64>, (Tasks, BTreeSet<usize>))| Period {
        start: start.map(date_of),
        tasks,
        gates: gates.into_iter().collect(),
    };
    periods.into_iter().map(period).collect()
}

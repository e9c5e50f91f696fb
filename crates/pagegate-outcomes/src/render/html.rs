//! A report as one HTML page. It has no script and loads nothing; its charts are tables with bars.

use maud::{DOCTYPE, Html, html};
use pagegate_core::harmless;

use super::answer::{Ending, TaskRow, TaskTable};
use super::{TERMS, TERMS_CAPTION, milliseconds, most_first, number, percent};
use crate::{Group, Report, Tasks};

const STYLE: &str = include_str!("report.css");

impl Report {
    /// The report as a self-contained page.
    pub fn to_html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    link rel="icon" href="data:,";
                    title { "pagegate outcomes" }
                    style { (Html::from_already_escaped_const(STYLE)) }
                }
                body { (self.body()) }
            }
        };
        page.into_string() + "\n"
    }

    fn body(&self) -> Html {
        let (answer, endings) = (self.answer(), self.breakdown.endings());
        html! {
            main {
                h1 { "pagegate outcomes" @if let Some(period) = self.period() { " " small { (period) } } }
                p.answer { (answer[0]) }
                p.faint { (answer[1..].join(" ")) }
                @for note in &self.notes { p.note role="note" { (harmless(note)) } }
                @for table in self.breakdown.tables() { (tasks(&table, &endings)) }
                @if !self.groups.is_empty() { h2 { (TERMS) } p.caption { (TERMS_CAPTION) } }
                @for it in &self.groups { (group(it)) }
                section {
                    h2 { "All records" }
                    .panels {
                        (bars("records", "Where they went", "Each Run counts once.", &self.accounting()))
                        (bars("gaps", "Why unobserved", "These are in no figure above.", &self.gaps()))
                    }
                }
            }
        }
    }
}

/// A row's bar is the share of its tasks that arrived broken or, where all did, their number.
fn tasks(table: &TaskTable, endings: &[Ending]) -> Html {
    let whole = |tasks: &Tasks| if table.is_of_broken { 1.0 } else { tasks.total as f64 };
    let length = |tasks: &Tasks| tasks.arrived_broken as f64 / whole(tasks);
    let longest = table.rows.iter().map(|row| length(&row.tasks)).fold(0.0, f64::max);
    html! {
        section.tasks {
            h2 { (table.title) }
            .panel { table {
                thead { tr {
                    th scope="col" { (table.subject) @if table.has_remarks() { small { (table.remark) } } }
                    td.chart {}
                    th.figure scope="col" { "Tasks" }
                    @if !table.is_of_broken { th.figure scope="col" { "Arrived broken" } }
                    @for it in endings { th.figure scope="col" { span class={ "key " (it.class) } {} (it.title) } }
                } }
                tbody { @for TaskRow { name, remark, tasks } in &table.rows {
                    tr {
                        th scope="row" {
                            bdi { (name) }
                            @if !remark.is_empty() { small { (breakable(remark)) } }
                        }
                        td.chart aria-hidden="true" { @if tasks.arrived_broken > 0 {
                            .stack style=(format!("width:{:.1}%", length(tasks) / longest * 100.0)) {
                                @for it in endings.iter().filter(|it| (it.count)(tasks) > 0) {
                                    span class={ "bar " (it.class) } style={ "flex-grow:" ((it.count)(tasks)) } {}
                                }
                            }
                        } }
                        td.figure { (number(tasks.total)) }
                        @if !table.is_of_broken { td.figure { (percent(tasks.arrived_broken, tasks.total)) } }
                        @for it in endings { td.figure { (number((it.count)(tasks))) } }
                    }
                } }
            } }
        }
    }
}

fn group(group: &Group) -> Html {
    let rules_caption = "Recovered deliveries that used the rule, not errors repaired.";
    html! {
        section.group {
            h3 { (group.title()) " " small { (group.subtitle()) } }
            @if let Some(retries) = group.retries() { p.caption { (retries) } }
            .panels {
                @for share in group.shares() {
                    .panel.share { h4 { (share.label) } strong { (share.percent) } p { (share.counts) } }
                }
                (outcomes(group))
                (latency(group))
                (bars("rules", "Rule hits", rules_caption, &most_first(&group.rule_hits)))
                (bars("reasons", "Why not allowed", "Runs for each reason.", &most_first(&group.reasons)))
                (bars("refusals", "Why no safe fix", "Runs for each refusal.", &group.refusals_in_words()))
            }
        }
    }
}

fn outcomes(group: &Group) -> Html {
    let (rows, whole) = (group.outcomes(), group.eligible_observed);
    let body = html! {
        table {
            @for row in &rows {
                tr {
                    th scope="row" { (row.label) }
                    (track(row.count as f64, whole as f64))
                    td.figure { (number(row.count)) }
                    td.figure.faint { (percent(row.count, whole)) }
                }
            }
        }
    };
    panel("outcomes", "Outcomes", &format!("Eligible Runs: {}.", number(whole)), body)
}

fn latency(group: &Group) -> Html {
    let timings = group.timings();
    let longest = timings.iter().filter_map(|(_, timing)| timing.p95).fold(0.0, f64::max);
    let body = html! {
        table {
            @for (label, timing) in &timings {
                tbody {
                    tr { th scope="rowgroup" colspan="3" {
                        (label) span.faint { " n = " (number(timing.n)) }
                    } }
                    @for (name, value) in [("p50", timing.p50), ("p95", timing.p95)] {
                        tr class=(name) {
                            th.faint scope="row" { (name) }
                            (track(value.unwrap_or_default(), longest))
                            td.figure { (milliseconds(value)) }
                        }
                    }
                }
            }
        }
    };
    html! { @if !timings.is_empty() { (panel("latency", "Latency", "Separate timings, on one scale.", body)) } }
}

fn bars(kind: &str, title: &str, caption: &str, rows: &[(&str, u64)]) -> Html {
    let most = rows.iter().map(|(_, count)| *count).max().unwrap_or_default();
    let body = html! {
        table {
            @for (name, count) in rows {
                tr {
                    th scope="row" { (breakable(name)) }
                    (track(*count as f64, most as f64))
                    td.figure { (number(*count)) }
                }
            }
        }
    };
    html! { @if !rows.is_empty() { (panel(kind, title, caption, body)) } }
}

/// A narrow window may break it after each `_`.
fn breakable(name: &str) -> Html {
    html! { @for word in name.split_inclusive('_') { (word) wbr; } }
}

fn track(value: f64, full: f64) -> Html {
    html! {
        td.track {
            @if value > 0.0 { span.bar style=(format!("width:{:.2}%", value / full * 100.0)) {} }
        }
    }
}

fn panel(kind: &str, title: &str, caption: &str, body: Html) -> Html {
    html! { div class={ "panel " (kind) } { h4 { (title) } p.caption { (caption) } (body) } }
}

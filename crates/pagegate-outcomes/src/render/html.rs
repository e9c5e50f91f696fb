//! A report as one HTML page. It has no script and loads nothing; its charts are tables with bars.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{NO_GROUPS, milliseconds, most_first, number, percent};
use crate::{Group, Report};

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
                    style { (PreEscaped(STYLE)) }
                }
                body { (self.body()) }
            }
        };
        page.into_string() + "\n"
    }

    fn body(&self) -> Markup {
        html! {
            main {
                h1 { "pagegate outcomes" }
                p.lead {
                    "Runs read: " (number(self.runs)) ". The figures describe these Runs alone."
                }
                @for note in &self.notes { p.note role="note" { (note) } }
                @if self.groups.is_empty() { p { (NO_GROUPS) } }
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

fn group(group: &Group) -> Markup {
    let rules_caption = "Recovered deliveries that used the rule, not errors repaired.";
    html! {
        section.group {
            h2 { (group.title()) " " small { (group.subtitle()) } }
            .panels {
                @for share in group.shares() {
                    .panel.share { h3 { (share.label) } strong { (share.percent) } p { (share.counts) } }
                }
                (outcomes(group))
                (latency(group))
                (bars("rules", "Rule hits", rules_caption, &most_first(&group.rule_hits)))
                (bars("reasons", "Why not allowed", "Runs for each reason.", &most_first(&group.reasons)))
                (bars("refusals", "Why no safe fix", "Runs for each refusal.", &most_first(&group.refusals)))
            }
        }
    }
}

fn outcomes(group: &Group) -> Markup {
    let (rows, whole) = (group.outcomes(), group.eligible_observed);
    let body = html! {
        .stack aria-hidden="true" {
            @for row in rows.iter().filter(|row| row.count > 0) {
                span class={ "bar " (row.class) } style={ "flex-grow:" (row.count) } {}
            }
        }
        table.legend {
            @for row in &rows {
                tr {
                    th scope="row" { span class={ "key " (row.class) } {} (row.label) }
                    td.figure { (number(row.count)) }
                    td.figure.faint { (percent(row.count, whole)) }
                }
            }
        }
    };
    panel("outcomes", "Outcomes", &format!("Eligible Runs: {}.", number(whole)), body)
}

fn latency(group: &Group) -> Markup {
    let timings = group.timings();
    let longest = timings.iter().filter_map(|(_, timing)| timing.p95).fold(0.0, f64::max);
    let body = html! {
        table {
            @for (label, timing) in timings {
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
    panel("latency", "Latency", "Three separate timings, on one scale.", body)
}

fn bars(kind: &str, title: &str, caption: &str, rows: &[(&str, u64)]) -> Markup {
    let most = rows.iter().map(|(_, count)| *count).max().unwrap_or_default();
    let body = html! {
        @if rows.is_empty() { p.faint { "None." } } @else {
            table {
                @for (name, count) in rows {
                    tr {
                        th scope="row" {
                            @for word in name.split_inclusive('_') { (word) wbr; }
                        }
                        (track(*count as f64, most as f64))
                        td.figure { (number(*count)) }
                    }
                }
            }
        }
    };
    panel(kind, title, caption, body)
}

fn track(value: f64, full: f64) -> Markup {
    html! {
        td.track {
            @if value > 0.0 { span.bar style=(format!("width:{:.2}%", value / full * 100.0)) {} }
        }
    }
}

fn panel(kind: &str, title: &str, caption: &str, body: Markup) -> Markup {
    html! { div class={ "panel " (kind) } { h3 { (title) } p.caption { (caption) } (body) } }
}

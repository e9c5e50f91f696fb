//! The HTML report.

use std::{env, fs, process::Command};

use serde_json::json;

use super::*;

/// Replaces the page with what the browser made of it.
const MEASURE: &str = r#"<script>addEventListener("load", () => {
  const group = document.querySelector(".group");
  const all = (selector) => [...group.querySelectorAll(selector)];
  const widths = (selector) => all(selector).map((bar) => bar.getBoundingClientRect().width);
  document.documentElement.textContent = "MEASURED" + JSON.stringify({
    shares: all(".share").map((share) => share.innerText.replace(/\s+/g, " ")),
    rules: all(".rules th").map((name) => name.innerText),
    bars: [".outcomes", ".rules", ".reasons", ".latency"].map((chart) => widths(chart + " .bar")),
    patterns: new Set([...document.querySelectorAll(".tasks .bar")].map((bar) => {
      const { backgroundImage, backgroundColor } = getComputedStyle(bar);
      return [backgroundImage === "none", backgroundColor.startsWith("rgba")].join();
    })).size,
    tasks: [...document.querySelector(".tasks").querySelectorAll(".stack")].map((bar) => bar.getBoundingClientRect().width),
    overflows: document.documentElement.scrollWidth > innerWidth,
    groups: document.querySelectorAll(".group").length,
  }) + "MEASURED";
});</script>"#;

#[test]
fn the_page_loads_nothing_and_passes_the_gate() {
    let page = render("html", lines(&mixed_records()));
    for outside in ["<script", "src=", "url(", "@import", "http:", "https:"] {
        assert!(!page.contains(outside), "{outside}");
    }
    printed(&env::temp_dir(), &["check", "-"], page);
}

#[test]
fn an_output_that_is_named_like_a_page_is_one() {
    let (folder, records) = (tempfile::tempdir().unwrap(), lines(&mixed_records()));
    printed(folder.path(), &["report", "-o", "week.html"], &*records);
    assert_eq!(
        fs::read_to_string(folder.path().join("week.html")).unwrap(),
        render("html", records)
    );
}

#[test]
#[ignore = "needs Chromium"]
fn chromium_draws_each_chart_to_scale_in_a_wide_and_a_narrow_window() {
    for width in [1200, 500] {
        let measured = measure(&render("html", lines(&mixed_records())), width);
        let shares = [
            "Coverage 57.1% 4 of 7 broken pages recovered",
            "Contribution 20.0% 4 of 20 eligible Runs recovered",
        ];
        let rules = [QUOTE_RULE, "escape_embedded_script_end_tag"];
        assert_fields(
            &measured,
            json!({"shares": shares, "rules": rules, "overflows": false, "groups": 2}),
        );

        let figures: [&[f64]; 4] =
            [&[12., 4., 2., 1., 1.], &[4., 1.], &[3., 1.], &[3., 3., 20., 40., 7., 7.]];
        let charts: Vec<Vec<f64>> = serde_json::from_value(measured["bars"].clone()).unwrap();
        for (bars, figures) in charts.iter().zip(figures) {
            let scale = bars[0] / figures[0];
            let is_to_scale =
                bars.iter().zip(figures).all(|(bar, it)| (bar - it * scale).abs() < 1.0);
            assert!(
                bars.len() == figures.len() && scale > 2.0 && is_to_scale,
                "{bars:?} for {figures:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_tasks_fit_a_narrow_window_and_their_bars_need_no_colour() {
    let long = with(blocked("long"), "", json!({"labels": {"model": "m".repeat(200)}}));
    let records = lines(&[tasks::three_weeks(), vec![long]].concat());
    let measured = measure(
        &printed(&env::temp_dir(), &["report", "--by", "week", "--format", "html"], records),
        500,
    );
    assert_fields(&measured, json!({"patterns": 3, "overflows": false}));
    // Of the tasks with no time a half arrived broken, and of the first week's 6 in 14.
    let bars: Vec<f64> = serde_json::from_value(measured["tasks"].clone()).unwrap();
    assert!((bars[1] / bars[0] - 12.0 / 14.0).abs() < 0.01, "{bars:?}");
}

fn measure(page: &str, width: u32) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("report.html");
    fs::write(&file, format!("{page}{MEASURE}")).unwrap();
    let mut chromium = chromium(&folder.path().join("profile"));
    chromium.arg("--dump-dom");
    let output = chromium.arg(format!("--window-size={width},900")).arg(&file).output().unwrap();
    let dom = String::from_utf8_lossy(&output.stdout);
    let measured = dom.split("MEASURED").nth(1).unwrap_or_else(|| panic!("{}", stderr(&output)));
    serde_json::from_str(measured).unwrap()
}

pub(crate) fn chromium(profile: &Path) -> Command {
    let mut chromium = Command::new(env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]);
    chromium.args(["--disable-background-networking", "--disable-component-update"]);
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", profile.display()));
    chromium
}

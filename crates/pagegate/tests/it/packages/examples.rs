use std::thread;

use serde_json::{Value, json};

use super::*;
use crate::daemon::harness::{GOOD, HOPELESS, PAGEGATE, REPAIRABLE};

fn fenced(page: &str) -> String {
    format!("Here it is:\n```html\n{page}\n```")
}

#[test]
#[ignore = "needs `cargo xtask package`, Node and Python"]
fn each_generator_sends_the_feedback_and_records_a_task_that_a_retry_saved() {
    for (host, program) in [
        (Host::with_npm_package(), "node generate.mjs"),
        (Host::with_wheel(), "venv/bin/python generate.py"),
    ] {
        let model = tiny_http::Server::http("127.0.0.1:0").unwrap();
        let url = format!("http://{}", model.server_addr());
        let conversation = thread::spawn(move || {
            [HOPELESS, REPAIRABLE].map(|page| {
                let mut request = model.recv().unwrap();
                let asked: Value = serde_json::from_reader(request.as_reader()).unwrap();
                let answer = json!({"choices": [{"message": {"content": fenced(page)}}]});
                request.respond(tiny_http::Response::from_string(answer.to_string())).unwrap();
                asked
            })
        });
        let printed = host.shell(&format!("MODEL_URL={url} MODEL=small {program} 'A clock'"));
        assert_eq!(printed, "site/index.html: repaired\n");
        let retry = &conversation.join().unwrap()[1]["messages"][2]["content"];
        assert!(retry.to_string().contains("index.html:2:"), "{retry}");
        let report = host.shell(&format!(
            "'{PAGEGATE}' check --quiet site && '{PAGEGATE}' report runs.jsonl --format json"
        ));
        let report: Value = serde_json::from_str(&report).unwrap();
        assert_eq!(report["labels"]["model"][0]["tasks"]["savedByRetry"], 1);
    }
}

#[test]
#[ignore = "needs `cargo xtask package`, and Python"]
fn the_reward_ranks_replies() {
    let host = Host::with_wheel();
    let template = "{% extends 'base.html' %}<script>let a = {{ a }};</script>";
    let chat = json!([{"role": "assistant", "content": fenced(GOOD)}]);
    let completions = json!([chat, fenced(REPAIRABLE), fenced(HOPELESS), "No.", fenced(template)]);
    let code = "import json, sys, reward; print(reward.page_reward(completions=json.load(sys.stdin), prompts=[]))";
    let rewards =
        host.run(host.command("venv/bin/python").args(["-c", code]), &completions.to_string());
    assert_eq!(rewards, "[1.0, 0.5, 0.0, 0.0, 0.0]\n");
}

#[test]
#[ignore = "needs `cargo xtask package`, PySpark and Java"]
fn spark_scores_a_parquet_data_set() {
    let host = Host::with_wheel();
    let rows = json!([
        ["a", fenced(GOOD)],
        ["a", fenced(GOOD)],
        ["a", fenced(REPAIRABLE)],
        ["b", fenced(HOPELESS)],
        ["b", null]
    ]);
    host.write("rows.json", &rows.to_string());
    host.write(
        "make.py",
        "import json; from pyspark.sql import SparkSession\n\
         rows = SparkSession.builder.getOrCreate().createDataFrame(json.load(open('rows.json')), 'model string, answer string')\n\
         rows.write.parquet('in.parquet')",
    );
    let submit = "SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=localhost PYSPARK_PYTHON=$PWD/venv/bin/python \
        SPARK_HOME=$(\"$(dirname \"$(command -v spark-submit)\")/python\" -m pyspark.find_spark_home) \
        spark-submit --master 'local[2]' --conf spark.ui.enabled=false";
    let table = host
        .shell(&format!("{submit} make.py && {submit} score_parquet.py in.parquet out.parquet"));
    let rows: Vec<_> =
        table.lines().filter(|it| it.starts_with('|')).map(|it| it.replace(' ', "")).collect();
    assert_eq!(rows, ["|model_outcome|blocked|clean|fixable|", "|a|0|2|1|", "|b|2|0|0|"]);
}

#[test]
fn the_docs_show_the_examples_that_are_tested() {
    let text = |name: &str| read(repository().join(name));
    let library = text("crates/pagegate-gate/src/lib.rs").replace("//! ", "").replace("//!", "");
    let sources = text("examples/generate.mjs") + &library;
    let docs = text("docs/guides/library.md");
    // The others are a line or two.
    let blocks = docs.split("```").skip(1).step_by(2).filter_map(|it| it.split_once('\n'));
    let long = blocks.filter(|(language, code)| {
        ["rust", "js", "python"].contains(language) && code.lines().count() > 6
    });
    let long: Vec<_> = long.collect();
    assert!(long.len() >= 2);
    for (_, code) in long {
        assert!(sources.contains(code), "this is in no example:\n{code}");
    }
}

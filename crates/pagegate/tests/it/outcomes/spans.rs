//! The daemon's spans, as a collector decodes them.

use std::net::TcpListener;

use opentelemetry_proto::tonic::collector::trace::v1::{
    ExportTracePartialSuccess, ExportTraceServiceResponse,
};
use prost::Message;
use rustix::process::Signal;
use serde_json::json;

use super::{collector::Collector, *};
use crate::daemon::harness::{Daemon, HOPELESS, REPAIRABLE, eventually, write};

const ENDPOINT: &str = "OTEL_EXPORTER_OTLP_ENDPOINT";

fn daemon_with(config: &str, variables: &[(&str, &str)]) -> Daemon {
    let daemon = Daemon::start_with(config, |command| _ = command.envs(variables.to_vec()));
    daemon.project("p");
    daemon
}

/// The attributes that Langfuse shows as the gate's metadata, without their prefix.
fn metadata(span: &Value) -> Value {
    let attributes = span.as_object().unwrap().iter();
    let prefix = "langfuse.trace.metadata.deliverable_syntax_";
    attributes
        .filter_map(|(name, value)| Some((name.strip_prefix(prefix)?, value.clone())))
        .collect()
}

#[test]
fn each_terminal_run_is_one_span_with_the_records_fields() {
    let collector = Collector::start();
    let mut daemon =
        daemon_with("", &[(ENDPOINT, &collector.url), ("OTEL_TRACES_SAMPLER", "always_off")]);
    let scripts = [write("index.html", REPAIRABLE), write("index.html", HOPELESS), "exit 1".into()];
    let runs = scripts.map(|script| daemon.deliver("p", &script));
    collector.spans(3);
    daemon.end_with(Signal::TERM);

    let spans = collector.spans(3);
    assert_eq!(spans.len(), 3);
    let spans = runs.map(|run| {
        spans.iter().find(|span| span["langfuse.trace.metadata.run_id"] == run["id"]).unwrap()
    });
    assert_fields(
        &metadata(spans[0]),
        json!({
            "schema_version": "deliverable-syntax-telemetry-v1", "terminal_run_status": "succeeded",
            "status": "pass", "checked_file_count": 1, "summary_version": 1,
            "repair_engine": "host-safe-fixer@2", "initial_status": "repairable",
            "finalization_action": "allow", "committed_patch_count": 1,
            "committed_repair_rules": [QUOTE_RULE], "repair_outcome": "repaired",
            "recovered_delivery_count": 1, "blocked_broken_delivery_count": 0,
        }),
    );
    assert!(metadata(spans[0])["repair_to_terminal_duration_ms"].is_f64());
    assert_fields(
        &metadata(spans[1]),
        json!({
            "finalization_action": "fail", "finalization_reason": "no_safe_fix",
            "finalization_refusal": "unsupported_syntax_error", "blocked_broken_delivery_count": 1,
        }),
    );
    assert_eq!(metadata(spans[2]), json!({}));
    let request = &collector.requests()[0];
    assert_eq!(
        (&*request.path, &*request.headers["content-type"]),
        ("/v1/traces", "application/x-protobuf")
    );
}

#[test]
fn langfuse_gets_its_own_keys_alone_and_the_agent_gets_none() {
    let collector = Collector::start();
    let keys = [("LANGFUSE_PUBLIC_KEY", "pk-lf-1"), ("LANGFUSE_SECRET_KEY", "sk-lf-2")];
    let others = ("OTEL_EXPORTER_OTLP_HEADERS", "x-vendor-key=theirs,authorization=theirs");
    let daemon =
        daemon_with("", &[keys[0], keys[1], others, ("LANGFUSE_BASE_URL", &collector.url)]);
    let environment = daemon.output(&daemon.submit("p", "env"), "stdout");
    assert!(environment.contains("PATH=") && !environment.contains("sk-lf-2"), "{environment}");

    collector.spans(1);
    let request = &collector.requests()[0];
    assert_eq!(request.path, "/api/public/otel/v1/traces");
    assert_eq!(request.headers["authorization"], "Basic cGstbGYtMTpzay1sZi0y");
    assert_eq!(request.headers["x-langfuse-ingestion-version"], "4");
    assert!(!request.headers.values().any(|it| it == "theirs"));
}

#[test]
fn the_config_file_can_name_the_collector_and_its_headers() {
    let collector = Collector::start();
    let config = format!("[telemetry]\nendpoint = '{}'\nheaders.x-key = 'a%20b+c'", collector.url);
    daemon_with(&config, &[]).deliver("p", "true");
    collector.spans(1);
    assert_eq!(collector.requests()[0].headers["x-key"], "a%20b+c");
}

#[test]
fn each_switch_stops_all_spans() {
    let collector = Collector::start();
    let endpoint = (ENDPOINT, &*collector.url);
    let switched_off = daemon_with("", &[endpoint]);
    switched_off.call("PUT /api/app-config", json!({"telemetry": {"metrics": false}})).expect(200);
    let silent = [
        switched_off,
        daemon_with("telemetry.metrics = false", &[endpoint]),
        daemon_with("", &[endpoint, ("DO_NOT_TRACK", "1")]),
        daemon_with(
            "",
            &[
                ("LANGFUSE_BASE_URL", &collector.url),
                ("LANGFUSE_PUBLIC_KEY", "pk"),
                ("LANGFUSE_SECRET_KEY", "sk"),
                ("LANGFUSE_TRACING_ENABLED", "False"),
            ],
        ),
    ];
    // A daemon sends what it has queued as it stops, as the last one here shows.
    for daemon in silent
        .into_iter()
        .chain([daemon_with("", &[endpoint, ("OTEL_BSP_SCHEDULE_DELAY", "900000")])])
    {
        assert!(collector.requests().is_empty());
        daemon.deliver("p", &write("index.html", REPAIRABLE));
    }
    assert_eq!(collector.spans(1).len(), 1);
}

#[test]
fn a_collector_that_never_answers_holds_up_no_delivery_and_no_shutdown() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    // Were a delivery to wait for the collector, it would outlast the test's patience.
    let mut daemon = daemon_with("", &[(ENDPOINT, &url), ("OTEL_EXPORTER_OTLP_TIMEOUT", "900000")]);
    daemon.deliver("p", "true");
    let _unanswered = listener.accept().unwrap();

    assert_eq!(daemon.deliver("p", &write("index.html", REPAIRABLE))["status"], "succeeded");
    assert!(daemon.end_with(Signal::TERM).success());
}

#[test]
fn a_collector_behind_https_is_greeted_with_a_handshake() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    let daemon = daemon_with("", &[(ENDPOINT, &url)]);
    daemon.deliver("p", "true");
    let mut start = [0; 2];
    std::io::Read::read_exact(&mut listener.accept().unwrap().0, &mut start).unwrap();
    assert_eq!(start, [0x16, 3], "a TLS handshake record");
}

#[test]
fn a_collector_that_hangs_up_is_logged_and_fails_no_delivery() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let daemon =
        daemon_with("", &[(ENDPOINT, &format!("http://{}", listener.local_addr().unwrap()))]);
    std::thread::spawn(move || listener.incoming().for_each(drop));
    daemon.deliver("p", "true");
    eventually(|| daemon.log().contains("cannot reach the span collector").then_some(()));

    assert_eq!(daemon.deliver("p", &write("index.html", REPAIRABLE))["status"], "succeeded");
}

#[test]
fn the_standard_variables_are_followed_or_the_log_says_why_not() {
    let partial = ExportTracePartialSuccess { rejected_spans: 1, error_message: "quota".into() };
    let answer = ExportTraceServiceResponse { partial_success: Some(partial) };
    let collector = Collector::answering(answer.encode_to_vec());
    let daemon = daemon_with(
        "",
        &[
            (ENDPOINT, &collector.url),
            ("OTEL_EXPORTER_OTLP_HEADERS", "x-key=a%20b"),
            ("OTEL_EXPORTER_OTLP_TIMEOUT", "0"),
            ("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc"),
            ("OTEL_RESOURCE_ATTRIBUTES", "service.name=my-generator"),
        ],
    );
    daemon.deliver("p", "true");
    eventually(|| daemon.log().contains("rejected 1 spans: \"quota\"").then_some(()));

    assert!(daemon.log().contains("asks for \"grpc\""));
    let request = &collector.requests()[0];
    assert_eq!(request.headers["x-key"], "a b");
    assert!(String::from_utf8_lossy(&request.body).contains("my-generator"));
}

#[test]
fn a_fix_is_a_span_too_and_its_labels_keep_their_spelling() {
    let collector = Collector::start();
    let daemon = daemon_with("", &[(ENDPOINT, &collector.url)]);
    let labels = json!({"modelName": "a\"b\n<c>", "run_id": "mine"});
    let answer =
        daemon.call("POST /api/fix", json!({"html": REPAIRABLE, "labels": labels})).expect(200);
    let span = collector.spans(1).remove(0);
    let named = ["label_modelName", "label_run_id", "run_id"]
        .map(|it| &span[format!("langfuse.trace.metadata.{it}")]);
    assert_eq!(named, [&labels["modelName"], &labels["run_id"], &answer["record"]["runId"]]);
    assert_fields(
        &metadata(&span),
        json!({"level": "load", "fault_codes": ["JS_UNTERMINATED_STRING"]}),
    );
}

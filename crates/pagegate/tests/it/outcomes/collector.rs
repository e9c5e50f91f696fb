//! An OTLP/HTTP receiver on loopback.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    thread,
};

use opentelemetry_proto::tonic::{
    collector::trace::v1::ExportTraceServiceRequest,
    common::v1::{AnyValue, any_value},
};
use prost::Message;
use serde_json::{Value, json};
use tiny_http::{Response, Server};

use crate::daemon::harness::eventually;

pub(super) struct Collector {
    pub(super) url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

#[derive(Debug, Clone)]
pub(super) struct Request {
    pub(super) path: String,
    /// By lower-case name.
    pub(super) headers: HashMap<String, String>,
    pub(super) body: Vec<u8>,
}

impl Collector {
    pub(super) fn start() -> Self {
        Self::answering(Vec::new())
    }

    pub(super) fn answering(answer: Vec<u8>) -> Self {
        let server = Server::http("127.0.0.1:0").unwrap();
        let url = format!("http://{}", server.server_addr());
        let collector = Self { url, requests: Arc::default() };
        let requests = collector.requests.clone();
        thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let mut body = Vec::new();
                request.as_reader().read_to_end(&mut body).unwrap();
                let headers = request.headers().iter();
                let headers =
                    headers.map(|it| (it.field.to_string().to_lowercase(), it.value.to_string()));
                let path = request.url().to_owned();
                requests.lock().unwrap().push(Request { path, headers: headers.collect(), body });
                request.respond(Response::from_data(answer.clone())).ok();
            }
        });
        collector
    }

    pub(super) fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    /// Waits for at least `count` spans, and gives the attributes of all. Each must be a root.
    pub(super) fn spans(&self, count: usize) -> Vec<Value> {
        eventually(|| {
            let requests = self.requests().into_iter();
            let decoded = requests.map(|it| ExportTraceServiceRequest::decode(&*it.body).unwrap());
            let scopes = decoded.flat_map(|it| it.resource_spans).flat_map(|it| it.scope_spans);
            let spans = scopes.flat_map(|it| it.spans).map(|span| {
                assert!(span.parent_span_id.is_empty());
                span.attributes.into_iter().map(|it| (it.key, to_json(it.value.unwrap()))).collect()
            });
            Some(spans.collect::<Vec<_>>()).filter(|spans| spans.len() >= count)
        })
    }
}

fn to_json(value: AnyValue) -> Value {
    match value.value.unwrap() {
        any_value::Value::StringValue(text) => json!(text),
        any_value::Value::IntValue(number) => json!(number),
        any_value::Value::DoubleValue(number) => json!(number),
        any_value::Value::ArrayValue(list) => list.values.into_iter().map(to_json).collect(),
        other => panic!("no attribute is of this kind: {other:?}"),
    }
}

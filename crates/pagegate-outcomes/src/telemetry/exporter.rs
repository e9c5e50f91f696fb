//! Makes a span of each record, and sends them in batches.

use std::{env, time::Duration};

use opentelemetry::{
    Context,
    trace::{Span as _, SpanBuilder, TracerProvider as _},
};
use opentelemetry_otlp::{Protocol, SpanExporter, WithExportConfig as _, WithHttpConfig as _};
use opentelemetry_sdk::{
    Resource,
    resource::{EnvResourceDetector, ResourceDetector as _},
    trace::{BatchConfigBuilder, BatchSpanProcessor, Sampler, SdkTracerProvider},
};
use pagegate_contract::record::Record;

use super::{
    TelemetryError, TelemetrySettings, attributes,
    client::{self, Client},
    destination::Destination,
};

const PROTOCOL: &str = "http/protobuf";
const SERVICE_NAME: &str = "pagegate";
/// How long a span waits for others to share its request.
const BATCH_DELAY: Duration = Duration::from_millis(500);
/// How long a stopping daemon waits for the collector.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(2);

/// The span exporter. It does nothing unless an endpoint is configured and nothing forbids it.
#[derive(Debug, Default)]
pub struct Telemetry {
    provider: Option<SdkTracerProvider>,
}

impl Telemetry {
    /// Starts the exporter's thread, if `settings` and the environment ask for spans.
    pub fn start(settings: &TelemetrySettings) -> Result<Self, TelemetryError> {
        let Some(destination) = Destination::choose(settings, &variable)? else {
            return Ok(Self::default());
        };
        if let Some(protocol) = client::exporter_variable("PROTOCOL").filter(|it| it != PROTOCOL) {
            tracing::warn!(
                "OTEL_EXPORTER_OTLP_PROTOCOL asks for {protocol:?}, but spans are sent as \
                 {PROTOCOL}. The address must take that; a collector does on port 4318"
            );
        }
        let exporter = SpanExporter::builder()
            .with_http()
            .with_protocol(Protocol::HttpBinary)
            .with_endpoint(&destination.url)
            .with_http_client(Client::new(destination)?)
            .build()?;
        let mut batches = BatchConfigBuilder::default();
        if variable("OTEL_BSP_SCHEDULE_DELAY").is_none() {
            batches = batches.with_scheduled_delay(BATCH_DELAY);
        }
        let attribute = || EnvResourceDetector::new().detect().get(&"service.name".into());
        let service = variable("OTEL_SERVICE_NAME").map(Into::into).or_else(attribute);
        let service = service.unwrap_or(SERVICE_NAME.into());
        let provider = SdkTracerProvider::builder()
            .with_span_processor(
                BatchSpanProcessor::builder(exporter).with_batch_config(batches.build()).build(),
            )
            // Dashboards count these spans, so a sampler meant for other programs must not apply.
            .with_sampler(Sampler::AlwaysOn)
            .with_resource(Resource::builder().with_service_name(service).build())
            .build();
        Ok(Self { provider: Some(provider) })
    }

    /// Whether spans are sent at all.
    pub fn is_on(&self) -> bool {
        self.provider.is_some()
    }

    /// Queues the span of `record`. It never blocks: with the queue full, the span is dropped.
    pub fn send(&self, record: &Record) {
        if let Some(provider) = &self.provider {
            SpanBuilder::from_name(attributes::SPAN_NAME)
                .with_attributes(attributes::of(record))
                .start_with_context(&provider.tracer(SERVICE_NAME), &Context::new())
                .end();
        }
    }

    /// Sends what is queued, waiting at most two seconds.
    pub fn shutdown(&self) {
        if let Some(provider) = &self.provider
            && let Err(error) = provider.shutdown_with_timeout(SHUTDOWN_TIMEOUT)
        {
            tracing::warn!("some spans may not have reached the collector: {error}");
        }
    }
}

/// An environment variable. As in OpenTelemetry's specification, an empty one is unset.
pub(super) fn variable(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

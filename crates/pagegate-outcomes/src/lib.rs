//! Content-free outcome records, reports and telemetry of pagegate.

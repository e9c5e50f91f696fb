//! Records, `export`, `report` and telemetry.

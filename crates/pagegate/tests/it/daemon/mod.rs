//! `serve` and `run`.

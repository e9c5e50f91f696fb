//! Runs the built `xtask` in scratch workspaces, against the built product.

mod builds;
mod isolation;
mod provenance;
mod real;
mod receipts;
mod replay;
mod repository;
mod support;

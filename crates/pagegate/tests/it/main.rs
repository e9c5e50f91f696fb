//! Tests that drive the built binary.

mod browser;
mod cli;
mod daemon;
mod hooks;
mod one_verdict;
mod outcomes;
mod packages;

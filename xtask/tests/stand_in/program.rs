//! The programs that the harness's tests need and cannot have.
//!
//! - `stand-in runner|vela BEHAVIOUR ARGUMENTS...`: the private programs of the real lane, as far
//!   as their protocol is known, and the ways in which they can go wrong.
//! - `stand-in daemon FROM TO COMMAND...`: a daemon whose answers are wrong.

mod daemon;
mod runner;
mod vela;

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        ["daemon", from, to, ref command @ ..] => daemon::run(from, to, command),
        ["runner", behaviour, ref rest @ ..] => runner::run(behaviour, rest),
        ["vela", behaviour, ref rest @ ..] => vela::run(behaviour, rest),
        _ => bail!("unknown arguments: {arguments:?}"),
    }
}

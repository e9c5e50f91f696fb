//! `stand-in runner|vela BEHAVIOUR ARGUMENTS...`: the two private programs of the real lane, as
//! far as their protocol is known, and the ways in which they can go wrong.

mod runner;
mod vela;

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        ["runner", behaviour, ref rest @ ..] => runner::run(behaviour, rest),
        ["vela", behaviour, ref rest @ ..] => vela::run(behaviour, rest),
        _ => bail!("unknown arguments: {arguments:?}"),
    }
}

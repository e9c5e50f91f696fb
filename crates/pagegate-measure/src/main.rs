//! Scores and times pagegate. `cargo xtask eval` and `cargo xtask bench` build this optimised and
//! pass their arguments on. It is apart from `xtask` because it links the product, and the
//! acceptance harness must not.

mod bench;
mod eval;
mod labelled;
mod mirror;
mod peers;

use clap::Parser;

#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    Eval(eval::Args),
    Bench(bench::Args),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Eval(args) => args.run(),
        Command::Bench(args) => args.run(),
    }
}

use std::io::{self, Write};

use anyhow::Context;
use pagegate_contract::DiagnosticCode;
use pagegate_render::{CodeDoc, Pipe};
use strum::VariantArray;

use crate::exit::Exit;

/// Says what a diagnostic's code means, with a broken example and its fix
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  pagegate explain\n  pagegate explain JS_REDECLARED")]
pub(crate) struct Args {
    /// The code to show in full [default: list every code]
    code: Option<String>,
    /// Show every code in full
    #[arg(long, conflicts_with = "code")]
    all: bool,
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<Exit> {
        let mut out = Pipe(io::stdout().lock());
        let codes = DiagnosticCode::VARIANTS.iter().copied();
        if let Some(name) = self.code {
            let code = name.to_uppercase().replace('-', "_").parse().ok();
            let code = code.with_context(|| {
                format!("there is no code {name:?}; `pagegate explain` lists them")
            })?;
            write!(out, "{}", CodeDoc::of(code))?;
        } else if self.all {
            let docs: Vec<_> = codes.map(|code| CodeDoc::of(code).to_string()).collect();
            write!(out, "{}", docs.join("\n"))?;
        } else {
            for code in codes {
                writeln!(out, "{code}\n    {}", code.meaning())?;
            }
        }
        Ok(Exit::Deliverable)
    }
}

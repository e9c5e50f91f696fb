use std::io::{self, Write};

use anyhow::Context;
use pagegate_repair::rules;

use crate::exit::Exit;

/// Says what each repair rule repairs and refuses
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  pagegate rules\n  pagegate rules normalize_mismatched_string_quote"
)]
pub(crate) struct Args {
    /// The rule to show in full, with its examples [default: list every rule]
    name: Option<String>,
    /// Show every rule in full
    #[arg(long, conflicts_with = "name")]
    all: bool,
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<Exit> {
        let mut out = io::stdout().lock();
        if let Some(name) = self.name {
            let doc = rules()
                .find(|doc| doc.rule.to_string().eq_ignore_ascii_case(&name.replace('-', "_")))
                .with_context(|| {
                    format!("there is no rule named {name:?}; `pagegate rules` lists them")
                })?;
            write!(out, "{doc}")?;
        } else if self.all {
            write!(out, "{}", rules().map(ToString::to_string).collect::<Vec<_>>().join("\n"))?;
        } else {
            for doc in rules() {
                writeln!(out, "{}\n    {}", doc.rule, doc.summary())?;
            }
        }
        Ok(Exit::Deliverable)
    }
}

use crate::exit::Exit;

/// The process that `run` and `serve` start for each Run. Not for people.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<Exit> {
        pagegate_run::worker::main(pagegate_render::as_text)?;
        Ok(Exit::Deliverable)
    }
}

//! The flags of every command that keeps outcome records.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use pagegate_contract::record::Record;
use pagegate_contract::{Attribution, CaseId, Labels};

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct RecordArgs {
    /// Append a content-free outcome record for each page to FILE
    #[arg(id = "record", long, value_name = "FILE", help_heading = "Records")]
    pub(crate) file: Option<PathBuf>,
    /// The task that the records belong to; give a retry the id of its first attempt
    #[arg(long, value_name = "ID", help_heading = "Records")]
    pub(crate) case_id: Option<String>,
    /// Put a label such as model=x in each record; may be repeated
    #[arg(long = "label", value_name = "NAME=VALUE", help_heading = "Records")]
    pub(crate) labels: Vec<String>,
}

impl RecordArgs {
    pub(crate) fn attribution(&self) -> Result<Attribution> {
        let case_id = self.case_id.clone().map(CaseId::try_from).transpose();
        let mut labels = Labels::default();
        for label in &self.labels {
            let (name, value) = label
                .split_once('=')
                .with_context(|| format!("--label {label:?} is not NAME=VALUE"))?;
            labels.add(name, value).map_err(|cause| anyhow!("--label: {cause}"))?;
        }
        Ok(Attribution { case_id: case_id.map_err(|cause| anyhow!("--case-id: {cause}"))?, labels })
    }

    /// `None` if no records are kept. For a command that shows its labels nowhere else.
    pub(crate) fn attribution_if_kept(&self) -> Result<Option<Attribution>> {
        let is_needless =
            self.file.is_none() && (self.case_id.is_some() || !self.labels.is_empty());
        ensure!(!is_needless, "--case-id and --label go into records, so they need --record FILE");
        self.file.as_ref().map(|_| self.attribution()).transpose()
    }

    /// Finds out before the work that its records have nowhere to go.
    pub(crate) fn prepare(&self) -> Result<()> {
        let open = |file: &PathBuf| {
            pagegate_outcomes::open_records(file).with_context(|| unwritable(file))
        };
        self.file.as_ref().map(open).transpose().map(drop)
    }

    pub(crate) fn append(&self, records: &[Record]) -> Result<()> {
        let append = |file: &PathBuf| {
            pagegate_outcomes::append(file, records).with_context(|| unwritable(file))
        };
        self.file.as_ref().map_or(Ok(()), append)
    }
}

fn unwritable(file: &std::path::Path) -> String {
    format!("cannot append records to {}", file.display())
}

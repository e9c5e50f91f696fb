use std::path::{Path, PathBuf};

use pagegate_render::Format;

use crate::config::LevelArg;
use crate::records::RecordArgs;

const EXTRACTED: &str = "Replies and data sets";

/// The arguments that `check` and `fix` share.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
#[command(group = clap::ArgGroup::new("extracted").multiple(true)
    .conflicts_with_all(["related", "root", "stdin_filename"]))]
pub(crate) struct Options {
    /// Pages, scripts, folders of pages, or `-` for standard input
    #[arg(value_name = "PATH", default_value = ".")]
    pub(super) paths: Vec<PathBuf>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t, env = "PAGEGATE_FORMAT")]
    pub(super) format: Format,
    /// Print only what is wrong or was repaired: no notes, progress or summary
    #[arg(short, long)]
    pub(super) quiet: bool,
    /// A script to check with each page, though no tag loads it; may be repeated
    #[arg(long, value_name = "FILE")]
    pub(super) related: Vec<PathBuf>,
    /// The project root, outside which nothing is read or written
    ///
    /// By default the page's repository or package, or the current folder if that is wider.
    #[arg(long, value_name = "DIR")]
    pub(super) root: Option<PathBuf>,
    #[command(flatten)]
    pub(super) level: LevelArg,
    /// The settings, instead of the nearest pagegate.toml
    #[arg(long, value_name = "FILE")]
    pub(super) config: Option<PathBuf>,
    /// With --level browser: save what each page showed, as a PNG file under DIR
    #[arg(long, value_name = "DIR")]
    pub(super) screenshot: Option<PathBuf>,
    /// The path that standard input stands for, from which its scripts are found
    #[arg(long, value_name = "PATH")]
    pub(super) stdin_filename: Option<PathBuf>,
    /// Leave out pages that match GLOB, written as in .gitignore; may be repeated
    #[arg(long, value_name = "GLOB", help_heading = "Choosing pages")]
    pub(super) exclude: Vec<String>,
    /// Apply exclusions to pages that are named on the command line too
    #[arg(long, help_heading = "Choosing pages")]
    pub(super) force_exclude: bool,
    /// Do not read .gitignore, .ignore and .pagegateignore files
    #[arg(long, help_heading = "Choosing pages")]
    pub(super) no_ignore: bool,
    /// Each input is a model's reply, with the page or several files inside it
    #[arg(long, group = "extracted", help_heading = EXTRACTED)]
    pub(super) reply: bool,
    /// Each input is a data set in JSON Lines, and this field of each row holds the page or the
    /// reply. Dots lead inside a field, as in messages.-1.content
    #[arg(long, value_name = "NAME", group = "extracted", help_heading = EXTRACTED)]
    pub(super) field: Option<String>,
    /// End with a table for each value of a data set's field NAME, or for each folder at a level: 1
    /// is directly inside the folder that was named
    #[arg(long, value_name = "NAME|LEVEL", help_heading = EXTRACTED)]
    pub(super) by: Option<String>,
    #[command(flatten)]
    pub(super) records: RecordArgs,
    /// Take each record's case id from this field of its row. Repeat it where several models
    /// answer one task: --case-field id --case-field model
    #[arg(long, value_name = "NAME", requires_all = ["field", "record"], conflicts_with = "case_id")]
    #[arg(help_heading = "Records")]
    pub(super) case_field: Vec<String>,
    /// Label each record with this field of its row; may be repeated
    #[arg(long, value_name = "NAME", requires_all = ["field", "record"], help_heading = "Records")]
    pub(super) label_field: Vec<String>,
}

/// What each chosen file is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Page,
    Reply,
    DataSet,
}

impl Options {
    pub(super) fn kind(&self) -> Kind {
        match (&self.field, self.reply) {
            (Some(_), _) => Kind::DataSet,
            (None, true) => Kind::Reply,
            (None, false) => Kind::Page,
        }
    }
}

impl Kind {
    pub(super) fn has(self, file: &Path) -> bool {
        let extension = file.extension().unwrap_or_default();
        self.extensions().iter().any(|it| extension.eq_ignore_ascii_case(it))
    }

    /// Those of the files that are taken from a folder.
    pub(super) fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Page => &["html", "htm"],
            Self::Reply => &["md", "markdown", "txt", "html", "htm"],
            Self::DataSet => &["jsonl", "ndjson"],
        }
    }
}

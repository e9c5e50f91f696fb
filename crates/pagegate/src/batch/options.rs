use std::path::PathBuf;

use pagegate_render::Format;

use crate::config::LevelArg;

/// The arguments that `check` and `fix` share.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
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
    /// By default the current folder if the page is under it, else the page's folder.
    #[arg(long, value_name = "DIR")]
    pub(super) root: Option<PathBuf>,
    #[command(flatten)]
    pub(super) level: LevelArg,
    /// The settings, instead of the nearest pagegate.toml
    #[arg(long, value_name = "FILE")]
    pub(super) config: Option<PathBuf>,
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
}

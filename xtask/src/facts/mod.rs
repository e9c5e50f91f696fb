//! `facts`: generates the tables of what Chromium and popular libraries define.
//!
//! A name that is wrongly absent blocks a working page. So where there is doubt, a name is present
//! and a kind is `other`.

mod browser;
mod catalog;
mod chromium;
mod imports;
mod library;
mod npm;
mod outline;
mod p5;
mod scripts;
mod table;
mod three;
mod version;

use std::{process::ExitCode, time::Instant};

use anyhow::{Result, ensure};

use self::catalog::LIBRARIES;
use crate::{files, workspace};

const TABLES: &str = "crates/pagegate-platform/facts";
const CACHE: &str = "target/facts";
const BROWSER: &str = "browser";

/// Generate the tables of what Chromium and popular libraries define.
///
/// Needs Chromium (on the PATH, or set CHROMIUM), npm and tar. Downloads about 2 GB.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The tables to generate, such as browser, three or babel-standalone; all if none is named.
    names: Vec<String>,
}

impl Args {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let root = workspace::root()?;
        let mut known = vec![BROWSER.to_owned()];
        known.extend(LIBRARIES.iter().map(|it| npm::file_stem(it.package)));
        for name in &self.names {
            ensure!(known.contains(name), "no table is named {name}; try {}", known.join(", "));
        }

        for name in if self.names.is_empty() { known } else { self.names } {
            let start = Instant::now();
            let table = match LIBRARIES.iter().find(|it| npm::file_stem(it.package) == name) {
                Some(library) => library::table(library, &root.join(CACHE))?,
                None => browser::table()?,
            };
            files::write(&root.join(TABLES).join(format!("{name}.txt")), &table)?;
            println!("{name}.txt: {} bytes in {} s", table.len(), start.elapsed().as_secs());
        }
        Ok(ExitCode::SUCCESS)
    }
}

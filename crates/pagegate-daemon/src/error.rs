use std::{io, path::PathBuf};

/// Why the daemon could not start, or its data folder could not be read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot use {}", path.display())]
    File { path: PathBuf, source: io::Error },
    #[error("another daemon is using the data folder {}", .0.display())]
    InUse(PathBuf),
    #[error("{} holds no Runs: no daemon has used it as its data folder", .0.display())]
    NoStore(PathBuf),
    #[error(
        "the Run store has schema version {found}, and this pagegate knows only up to {known}; \
         upgrade pagegate"
    )]
    NewerStore { found: usize, known: usize },
    #[error("cannot use the Run store")]
    Store(#[from] rusqlite::Error),
    #[error("cannot listen on 127.0.0.1:{port}")]
    Listen { port: u16, source: io::Error },
    #[error("cannot pass on a record")]
    Consumer(#[source] io::Error),
}

impl Error {
    pub(crate) fn at(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::File { path: path.into(), source }
    }
}

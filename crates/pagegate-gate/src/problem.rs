//! The diagnostics that are about a whole file and not about its syntax.

use std::fmt::Display;

use pagegate_contract::{CheckReason, Diagnostic, DiagnosticSource};

use crate::project::FindError;

/// Why a file was not checked.
#[derive(Debug, Clone)]
pub(crate) struct Problem {
    pub(crate) reason: CheckReason,
    pub(crate) diagnostic: Diagnostic,
}

impl Problem {
    pub(crate) fn not_found(file: &str, error: &FindError) -> Self {
        if let FindError::Outside = error {
            let message = "the path, or a symbolic link in it, leads outside the project root";
            let diagnostic = about_file("PATH_OUTSIDE_PROJECT", file, message);
            return Self { reason: CheckReason::PathOutsideProject, diagnostic };
        }
        let message = format!("the file cannot be read: {error}");
        let diagnostic = about_file("FILE_UNREADABLE", file, message);
        Self { reason: CheckReason::FileUnreadable, diagnostic }
    }

    pub(crate) fn too_large(file: &str, limit: u64) -> Self {
        let message = format!("the file is larger than {limit} bytes");
        Self::limit("FILE_TOO_LARGE", file, &message, "max_file_bytes")
    }

    pub(crate) fn total_too_large(file: &str, limit: u64) -> Self {
        let message = format!("with this file, the page and its scripts exceed {limit} bytes");
        Self::limit("FILE_TOTAL_TOO_LARGE", file, &message, "max_total_bytes")
    }

    pub(crate) fn too_many(file: &str, limit: usize) -> Self {
        let message = format!("with this file, the page and its scripts exceed {limit} files");
        Self::limit("FILE_TOO_MANY", file, &message, "max_files")
    }

    fn limit(code: &str, file: &str, message: &str, setting: &str) -> Self {
        let message = format!("{message}; raise `limits.{setting}` to have it checked");
        Self { reason: CheckReason::LimitExceeded, diagnostic: about_file(code, file, message) }
    }
}

pub(crate) fn about_file(code: &str, file: &str, message: impl Display) -> Diagnostic {
    Diagnostic {
        code: code.to_owned(),
        file: file.to_owned(),
        line: 1,
        column: 1,
        end_line: 1,
        end_column: 1,
        message: message.to_string(),
        source: DiagnosticSource::File,
        labels: Vec::new(),
        hints: Vec::new(),
    }
}

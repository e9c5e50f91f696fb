//! `check`, `fix` and their output formats.

//! `pagegate.toml`: the one settings file of every interface.

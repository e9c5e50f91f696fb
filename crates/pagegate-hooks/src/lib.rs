//! Answers the hooks of coding agents with pagegate's verdict.

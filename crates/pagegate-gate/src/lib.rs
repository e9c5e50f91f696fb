//! Checks an HTML page, repairs it within a budget and commits it atomically.

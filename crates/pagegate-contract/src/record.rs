//! Content-free outcome records.

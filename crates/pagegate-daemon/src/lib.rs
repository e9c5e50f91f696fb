//! The HTTP API and the Run store of pagegate.

//! The requests and responses of the daemon's HTTP API.

//! The daemon, over HTTP on loopback: how long one Run waits for its verdict, and how a thousand
//! fare together.

mod calls;
mod latency;
mod load;
mod served;

pub(super) use calls::rows as call_rows;
pub(super) use latency::rows as latency_rows;
pub(super) use load::rows as load_rows;

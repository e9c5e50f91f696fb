//! Agents that speak the Agent Client Protocol, version 1.
//!
//! One turn takes five calls and a dozen fields. The protocol's own crates would be a tenth of the
//! whole build, so the messages are plain JSON.

#[cfg(feature = "acp")]
mod connection;
#[cfg(feature = "acp")]
mod permission;
#[cfg(feature = "acp")]
mod session;

#[cfg(feature = "acp")]
pub(super) use session::take_turn;

#[cfg_attr(not(feature = "acp"), allow(dead_code))]
pub(super) enum Turn {
    Finished,
    Stopped,
    /// The agent closed a pipe, most likely by exiting.
    HungUp,
}

#[cfg(not(feature = "acp"))]
pub(super) async fn take_turn(
    _: &std::path::Path,
    _: &crate::protocol::RunJob,
    _: tokio::process::ChildStdin,
    _: tokio::process::ChildStdout,
    _: &super::output::Output,
    _: impl Future<Output = ()>,
) -> Result<Turn, String> {
    Err("this pagegate was built without the feature `acp`".to_owned())
}

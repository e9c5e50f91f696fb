/// How a command that did its job ended. An `Err` is the third exit code, 2.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    /// Every page can be delivered.
    Deliverable = 0,
    /// A page is broken, or its check is incomplete.
    Blocked = 1,
}

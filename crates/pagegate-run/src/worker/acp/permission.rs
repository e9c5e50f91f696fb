//! Answers an ACP agent's permission requests, since a Run has no user to ask.

use std::{
    collections::VecDeque,
    path::{Component, Path, PathBuf},
};

use serde_json::{Value, json};

use super::connection::items;
use crate::Permissions;

/// A request may leave out what an earlier update said of its tool call, so some are remembered.
const REMEMBERED_CALLS: usize = 64;

pub(super) struct Policy<'a> {
    /// Free of symbolic links.
    root: &'a Path,
    permissions: Permissions,
    calls: VecDeque<Call>,
    is_cancelled: bool,
}

#[derive(Clone, Default)]
struct Call {
    id: Value,
    kind: String,
    title: String,
    paths: Vec<PathBuf>,
}

impl<'a> Policy<'a> {
    pub(super) fn new(root: &'a Path, permissions: Permissions) -> Self {
        Self { root, permissions, calls: VecDeque::new(), is_cancelled: false }
    }

    /// The protocol has every request after `session/cancel` answered as cancelled.
    pub(super) fn cancel(&mut self) {
        self.is_cancelled = true;
    }

    pub(super) fn observe(&mut self, update: &Value) {
        if matches!(update["sessionUpdate"].as_str(), Some("tool_call" | "tool_call_update")) {
            self.learn(update);
        }
    }

    /// The outcome, and for a refusal a sentence for the user. Nothing is granted for good,
    /// because agents store that beyond the Run.
    pub(super) fn answer(&mut self, request: &Value) -> (Value, Option<String>) {
        let cancelled = json!({"outcome": "cancelled"});
        if self.is_cancelled {
            return (cancelled, None);
        }
        let call = self.learn(&request["toolCall"]);
        let option = |kind: &str| items(&request["options"]).find(|option| option["kind"] == kind);
        let grant = option("allow_once").filter(|_| self.allows(&call));
        let selected =
            |option: &Value| json!({"outcome": "selected", "optionId": option["optionId"]});
        let refusal = grant.is_none().then(|| {
            format!("refused permission for {:?}; see the agent's permissions setting", call.title)
        });
        (grant.or(option("reject_once")).map_or(cancelled, selected), refusal)
    }

    fn learn(&mut self, update: &Value) -> Call {
        let (calls, id) = (&mut self.calls, update["toolCallId"].clone());
        let known = calls.iter().position(|call| call.id == id).and_then(|at| calls.remove(at));
        let mut call = known.unwrap_or(Call { id, ..Call::default() });
        call.kind = update["kind"].as_str().map_or(call.kind, str::to_owned);
        call.title = update["title"].as_str().map_or(call.title, str::to_owned);
        let diffs = items(&update["content"]).filter(|content| content["type"] == "diff");
        // A place that has no path could be anywhere.
        let path = |place: &Value| PathBuf::from(place["path"].as_str().unwrap_or(".."));
        call.paths.extend(items(&update["locations"]).chain(diffs).map(path));
        call.paths.dedup();
        calls.push_front(call.clone());
        calls.truncate(REMEMBERED_CALLS);
        call
    }

    fn allows(&self, call: &Call) -> bool {
        match self.permissions {
            Permissions::None => false,
            Permissions::All => true,
            Permissions::Edits => {
                matches!(&*call.kind, "read" | "search" | "edit")
                    && !call.paths.is_empty()
                    && call.paths.iter().all(|path| self.is_ordinary_project_file(path))
            }
        }
    }

    /// Dot-files and `pagegate.toml` are not ordinary: they hold keys, and name programs that git,
    /// an agent or pagegate would later run.
    fn is_ordinary_project_file(&self, path: &Path) -> bool {
        let path = self.root.join(path);
        let resolved =
            path.ancestors().find(|part| part.symlink_metadata().is_ok()).and_then(|existing| {
                Some(existing.canonicalize().ok()?.join(path.strip_prefix(existing).ok()?))
            });
        let Some(Ok(inside)) = resolved.as_ref().map(|path| path.strip_prefix(self.root)) else {
            return false;
        };
        inside.components().all(|part| match part {
            Component::Normal(name) => {
                !name.as_encoded_bytes().starts_with(b".")
                    && !name.eq_ignore_ascii_case(pagegate_trust::CONFIG_NAME)
            }
            _ => false,
        })
    }
}

#[test]
fn only_ordinary_files_of_the_project_may_be_edited() {
    let folder = tempfile::tempdir().unwrap();
    let outside = folder.path().canonicalize().unwrap();
    let root = outside.join("project");
    std::fs::create_dir(&root).unwrap();
    std::os::unix::fs::symlink(&outside, root.join("out")).unwrap();
    std::os::unix::fs::symlink(outside.join("new.html"), root.join("dangling.html")).unwrap();
    let policy = Policy::new(&root, Permissions::Edits);

    for path in [root.join("index.html"), "new/folder/app.js".into(), "./a.js".into()] {
        assert!(policy.is_ordinary_project_file(&path), "{path:?}");
    }
    let refused = ["../a", "new/../../a", "out/a", "dangling.html", ".git/config", "Pagegate.toml"];
    for path in refused.map(PathBuf::from).into_iter().chain([outside.join("project2/a")]) {
        assert!(!policy.is_ordinary_project_file(&path), "{path:?}");
    }
}

//! Answers an ACP agent's permission requests, since a Run has no user to ask.

use std::{
    collections::VecDeque,
    path::{Component, Path, PathBuf},
};

use agent_client_protocol_schema::v1::{
    PermissionOptionKind, RequestPermissionOutcome, RequestPermissionRequest,
    RequestPermissionResponse, SelectedPermissionOutcome, SessionUpdate, ToolCallContent,
    ToolCallId, ToolCallUpdate, ToolKind,
};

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

#[derive(Clone)]
struct Call {
    id: ToolCallId,
    kind: ToolKind,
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

    pub(super) fn observe(&mut self, update: &SessionUpdate) {
        match update {
            SessionUpdate::ToolCall(call) => drop(self.learn(call.clone().into())),
            SessionUpdate::ToolCallUpdate(update) => drop(self.learn(update.clone())),
            _ => {}
        }
    }

    /// The response, and for a refusal a sentence for the user. Nothing is granted for good,
    /// because agents store that beyond the Run.
    pub(super) fn answer(
        &mut self,
        request: RequestPermissionRequest,
    ) -> (RequestPermissionResponse, Option<String>) {
        if self.is_cancelled {
            return (RequestPermissionResponse::new(RequestPermissionOutcome::Cancelled), None);
        }
        let call = self.learn(request.tool_call);
        let option = |kind| request.options.iter().find(|option| option.kind == kind);
        let grant = option(PermissionOptionKind::AllowOnce).filter(|_| self.allows(&call));
        let outcome = match grant.or(option(PermissionOptionKind::RejectOnce)) {
            Some(option) => RequestPermissionOutcome::Selected(SelectedPermissionOutcome::new(
                option.option_id.clone(),
            )),
            None => RequestPermissionOutcome::Cancelled,
        };
        let refusal = grant.is_none().then(|| {
            format!("refused permission for {:?}; see the agent's permissions setting", call.title)
        });
        (RequestPermissionResponse::new(outcome), refusal)
    }

    fn learn(&mut self, update: ToolCallUpdate) -> Call {
        let calls = &mut self.calls;
        let (id, fields) = (update.tool_call_id, update.fields);
        let known = calls.iter().position(|call| call.id == id).and_then(|at| calls.remove(at));
        let mut call = known.unwrap_or(Call {
            id,
            kind: ToolKind::Other,
            title: String::new(),
            paths: Vec::new(),
        });
        call.kind = fields.kind.unwrap_or(call.kind);
        call.title = fields.title.unwrap_or(call.title);
        let diffs = fields.content.into_iter().flatten().filter_map(|content| match content {
            ToolCallContent::Diff(diff) => Some(diff.path),
            _ => None,
        });
        call.paths.extend(fields.locations.into_iter().flatten().map(|at| at.path).chain(diffs));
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
                matches!(call.kind, ToolKind::Read | ToolKind::Search | ToolKind::Edit)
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

//! Projects and their files.

use std::{fs, io, path::Path};

use axum::{
    Json,
    body::Body,
    http::header,
    response::{IntoResponse, Response},
};
use cap_std::fs::{Dir, OpenOptions, OpenOptionsExt};
use pagegate_contract::api::{
    CreateProject, ErrorBody, ErrorCode, Project, ProjectCreated, Pruned,
};
use pagegate_run::{entry_path, epoch_millis};
use rustix::fs::{Mode, OFlags};
use tokio::io::AsyncReadExt;
use tokio_util::io::ReaderStream;

use super::extract::{InPath, JsonBody, Reply, Shared};
use crate::{api_error::ApiError, store::Database};

const LONGEST_ID: usize = 128;

/// Makes a project and its folder.
#[utoipa::path(post, path = "/api/projects", operation_id = "create_project",
    request_body = CreateProject, responses(
    (status = 200, description = "The new project", body = ProjectCreated),
    (status = 400, description = "The id or the entry file is not path-safe", body = ErrorBody),
    (status = 409, description = "The id is taken", body = ErrorBody),
))]
pub(super) async fn create(
    daemon: Shared,
    JsonBody(request): JsonBody<CreateProject>,
) -> Reply<ProjectCreated> {
    let CreateProject { id, name, metadata } = request;
    let is_safe = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    if !(1..=LONGEST_ID).contains(&id.len()) || id.starts_with('.') || !id.chars().all(is_safe) {
        return Err(ApiError::bad_request(format!(
            "id must be 1 to {LONGEST_ID} letters, digits, '.', '_' or '-', and not start with '.'"
        )));
    }
    let metadata = metadata.unwrap_or_default();
    if metadata.entry_file.as_ref().is_some_and(|entry| entry_path(entry.as_ref()).is_none()) {
        return Err(ApiError::bad_request("metadata.entryFile must be a path inside the project"));
    }
    let folder = daemon.data_dir.project(&id);
    let project = Project { id, name, metadata, created_at: epoch_millis() };
    let insert = move |database: &mut Database| {
        if let Some(existing) = database.project(&project.id)? {
            let message = format!("there is already a project {:?}", existing.id);
            return Err(ApiError::new(ErrorCode::ProjectExists, message));
        }
        fs::create_dir_all(folder).map_err(ApiError::storage)?;
        database.insert_project(&project)?;
        Ok(project)
    };
    let project = daemon.store.call(insert).await?;
    // Clients of Open Design pass this back with each Run. Runs share only their project's files.
    Ok(Json(ProjectCreated { project, conversation_id: uuid::Uuid::new_v4().to_string() }))
}

/// Gives a project.
#[utoipa::path(get, path = "/api/projects/{id}", operation_id = "read_project",
    params(("id" = String, Path)),
    responses(
        (status = 200, description = "The project", body = Project),
        (status = 404, description = "It does not exist", body = ErrorBody),
))]
pub(super) async fn read(daemon: Shared, InPath(id): InPath<String>) -> Reply<Project> {
    let find = move |database: &mut Database| {
        database.project(&id)?.ok_or_else(|| ApiError::not_found("project", &id))
    };
    daemon.store.call(find).await.map(Json)
}

/// Deletes a project: its folder, its Runs and their events.
#[utoipa::path(delete, path = "/api/projects/{id}", operation_id = "delete_project",
    params(("id" = String, Path)),
    responses(
        (status = 200, description = "The number of Runs that went with it", body = Pruned),
        (status = 404, description = "It does not exist", body = ErrorBody),
        (status = 409, description = "It has a Run that has not ended", body = ErrorBody),
))]
pub(super) async fn delete(daemon: Shared, InPath(id): InPath<String>) -> Reply<Pruned> {
    // On a task of its own, it is finished even if the client hangs up.
    let deleted = tokio::spawn(daemon.0.delete_project(id)).await;
    Ok(Json(Pruned { deleted: deleted.map_err(|e| ApiError::new(ErrorCode::InternalError, e))?? }))
}

/// Gives a file's bytes as they are on disk, also after a failed Run.
#[utoipa::path(get, path = "/api/projects/{id}/raw/{*path}",
    params(("id" = String, Path), ("path" = String, Path, description = "May hold slashes")),
    responses(
        (status = 200, description = "The file", content_type = "*/*"),
        (status = 403, description = "The path leaves the project", body = ErrorBody),
        (status = 404, description = "It does not exist", body = ErrorBody),
))]
pub(super) async fn raw(
    daemon: Shared,
    InPath((id, path)): InPath<(String, String)>,
) -> Result<Response, ApiError> {
    let project = read(daemon.clone(), InPath(id)).await?;
    let folder = daemon.data_dir.project(&project.id);
    let media_type = mime_guess::from_path(&path).first_raw().unwrap_or("application/octet-stream");
    let opening = tokio::task::spawn_blocking(move || {
        open_inside(&folder, &path).map_err(|error| match error.kind() {
            io::ErrorKind::PermissionDenied => {
                let message = format!("{path:?} is outside the project, or not readable");
                ApiError::new(ErrorCode::Forbidden, message)
            }
            _ => ApiError::new(ErrorCode::NotFound, format!("cannot open {path:?}: {error}")),
        })
    });
    let (file, length) =
        opening.await.map_err(|e| ApiError::new(ErrorCode::InternalError, e))??;
    let bytes = ReaderStream::with_capacity(tokio::fs::File::from_std(file).take(length), 1 << 16);
    let headers = [
        (header::CONTENT_TYPE, media_type.to_owned()),
        (header::CONTENT_LENGTH, length.to_string()),
    ];
    Ok((headers, Body::from_stream(bytes)).into_response())
}

/// Opens a regular file, and gives its length. cap-std refuses a path or link that leads out.
fn open_inside(folder: &Path, path: &str) -> io::Result<(fs::File, u64)> {
    // An agent could have put a link in the place of the folder itself.
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let folder = Dir::from(rustix::fs::open(folder, flags, Mode::empty())?);
    // Without the flag, opening a named pipe would wait for a writer.
    let mut options = OpenOptions::new();
    options.read(true).custom_flags(OFlags::NONBLOCK.bits() as i32);
    let file = folder.open_with(path, &options)?.into_std();
    match file.metadata()? {
        metadata if metadata.is_file() => Ok((file, metadata.len())),
        _ => Err(io::Error::other("it is not a regular file")),
    }
}

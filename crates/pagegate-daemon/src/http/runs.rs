//! Runs, and the Agent tool.

use axum::{
    Json,
    http::{HeaderMap, StatusCode},
};
use pagegate_contract::{
    api::{
        CreateRun, ErrorBody, ErrorCode, Pruned, Run, RunCanceled, RunCreated, RunList, ToolCheck,
    },
    record::Record,
};
use pagegate_core::record_of_run;
use pagegate_run::Stop;
use serde::Deserialize;

use super::{
    access::bearer,
    extract::{InPath, InQuery, JsonBody, Reply, Shared},
};
use crate::{api_error::ApiError, store::Database};

/// The id is held in memory while a Run waits.
const LONGEST_ID: usize = 256;

/// Queues a Run.
#[utoipa::path(post, path = "/api/runs", operation_id = "create_run", request_body = CreateRun,
    responses(
        (status = 202, description = "The Run is stored", body = RunCreated),
        (status = 400, description = "The body is malformed or names no known agent", body = ErrorBody),
        (status = 404, description = "There is no such project", body = ErrorBody),
        (status = 409, description = "The clientRequestId has another request", body = ErrorBody),
        (status = 413, description = "The body is too large", body = ErrorBody),
        (status = 429, description = "The queue is full", body = ErrorBody),
        (status = 503, description = "The daemon is shutting down", body = ErrorBody),
        (status = 507, description = "The disk is full", body = ErrorBody),
))]
pub(super) async fn create(
    daemon: Shared,
    JsonBody(request): JsonBody<CreateRun>,
) -> Result<(StatusCode, Json<RunCreated>), ApiError> {
    if request.client_request_id.as_ref().is_some_and(|id| !(1..=LONGEST_ID).contains(&id.len())) {
        let message = format!("clientRequestId must be 1 to {LONGEST_ID} bytes");
        return Err(ApiError::bad_request(message));
    }
    let admitter = daemon.0.clone();
    let created = daemon.store.call(move |database| admitter.admit(database, &request)).await?;
    Ok((StatusCode::ACCEPTED, Json(created)))
}

/// Gives a Run.
#[utoipa::path(get, path = "/api/runs/{id}", operation_id = "read_run",
    params(("id" = String, Path)),
    responses(
        (status = 200, description = "The Run", body = Run),
        (status = 404, description = "It does not exist", body = ErrorBody),
))]
pub(super) async fn read(daemon: Shared, InPath(id): InPath<String>) -> Reply<Run> {
    let find = move |database: &mut Database| {
        database.run(&id)?.ok_or_else(|| ApiError::not_found("Run", &id))
    };
    daemon.store.call(find).await.map(Json)
}

#[derive(Deserialize, utoipa::IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub(super) struct Selection {
    project_id: Option<String>,
    /// The `next` of the page before.
    after: Option<u64>,
}

/// Lists Runs, oldest first, 500 at a time.
#[utoipa::path(get, path = "/api/runs", operation_id = "list_runs", params(Selection),
    responses(
        (status = 200, description = "One page of Runs", body = RunList),
        (status = 400, description = "The query is malformed", body = ErrorBody),
))]
pub(super) async fn list(daemon: Shared, InQuery(selection): InQuery<Selection>) -> Reply<RunList> {
    let Selection { project_id, after } = selection;
    let list = move |database: &mut Database| database.runs(project_id, after.unwrap_or(0));
    Ok(Json(daemon.store.call(list).await?))
}

/// Stops a Run, and answers once its processes are gone. A Run that has ended stays as it is.
#[utoipa::path(post, path = "/api/runs/{id}/cancel", params(("id" = String, Path)),
    responses(
        (status = 200, description = "The Run has ended", body = RunCanceled),
        (status = 404, description = "It does not exist", body = ErrorBody),
))]
pub(super) async fn cancel(daemon: Shared, InPath(id): InPath<String>) -> Reply<RunCanceled> {
    if let Some(live) = daemon.live.get(&id) {
        daemon.stop(&live, Stop::Cancel);
        live.until_ended().await;
    }
    let Json(run) = read(daemon, InPath(id)).await?;
    Ok(Json(RunCanceled { ok: true, run }))
}

/// Gives the content-free outcome record of a Run that has ended.
#[utoipa::path(get, path = "/api/runs/{id}/record", params(("id" = String, Path)), responses(
    (status = 200, description = "The record", body = Record),
    (status = 404, description = "It does not exist", body = ErrorBody),
    (status = 409, description = "The Run has not ended", body = ErrorBody),
))]
pub(super) async fn record(daemon: Shared, id: InPath<String>) -> Reply<Record> {
    match read(daemon, id).await? {
        Json(run) if run.terminal_at.is_some() => Ok(Json(record_of_run(&run))),
        _ => Err(ApiError::new(ErrorCode::RunNotTerminal, "a Run has no record until it ends")),
    }
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Cutoff {
    /// Milliseconds since the Unix epoch.
    before: u64,
}

/// Deletes the Runs that ended before a time, with their events. Projects and files stay.
#[utoipa::path(delete, path = "/api/runs", params(Cutoff),
    responses(
        (status = 200, description = "How many were deleted", body = Pruned),
        (status = 400, description = "The query is malformed", body = ErrorBody),
))]
pub(super) async fn prune(daemon: Shared, InQuery(cutoff): InQuery<Cutoff>) -> Reply<Pruned> {
    Ok(Json(Pruned { deleted: daemon.prune(cutoff.before).await? }))
}

/// The Agent tool: checks what the calling agent has written so far. It never edits.
#[utoipa::path(post, path = "/api/tools/deliverable-syntax/check", security(("toolToken" = [])),
    responses(
        (status = 200, description = "The verdict, and what to do next", body = ToolCheck),
        (status = 401, description = "The token is no working agent's", body = ErrorBody),
))]
pub(super) async fn check(daemon: Shared, headers: HeaderMap) -> Reply<ToolCheck> {
    let unauthorized = || {
        let message = "this route takes the OD_TOOL_TOKEN of an agent that is still working";
        ApiError::new(ErrorCode::Unauthorized, message)
    };
    let live = bearer(&headers).and_then(|token| daemon.live.with_tool_token(token));
    let live = live.ok_or_else(unauthorized)?;
    let mut attempts = live.tool_attempts.lock().await;
    let result = daemon.runner.check(&live.folder, &live.control).await.ok_or_else(unauthorized)?;
    Ok(Json(attempts.answer(result)))
}

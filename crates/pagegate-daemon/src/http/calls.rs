//! `check` and `fix` on what a request holds, with no project and no agent.

use axum::{Json, body::Bytes};
use pagegate_contract::{
    api::ErrorBody,
    embed::{Answer, Input, Options, Verb},
};

use super::extract::{RawBody, Reply, Shared, parse};
use crate::{api_error::ApiError, store::Database};

/// Exactly one of `html`, `files` and `reply`, and any options beside it.
#[derive(utoipa::ToSchema)]
#[expect(dead_code, reason = "read as one, its errors would not name their field")]
struct CallRequest {
    #[serde(flatten)]
    input: Input,
    #[serde(flatten)]
    options: Options,
    #[serde(flatten)]
    nested: Nested,
}

#[derive(serde::Deserialize, utoipa::ToSchema)]
struct Nested {
    /// The options may be here instead, as in JavaScript's call.
    options: Option<Options>,
}

/// Checks a page, several files or a model's reply. Nothing is stored.
#[utoipa::path(post, path = "/api/check", operation_id = "check_page", request_body = CallRequest,
    responses(
        (status = 200, description = "The result, also for a broken page", body = Answer),
        (status = 400, description = "The body is malformed", body = ErrorBody),
        (status = 413, description = "The body is too large", body = ErrorBody),
))]
pub(super) async fn check(daemon: Shared, RawBody(body): RawBody) -> Reply<Answer> {
    answer(&daemon, Verb::Check, &body).await.map(Json)
}

/// Repairs a page, several files or a model's reply. Only its content-free record is stored.
#[utoipa::path(post, path = "/api/fix", operation_id = "fix_page", request_body = CallRequest,
    responses(
        (status = 200, description = "The result, also for a broken page", body = Answer),
        (status = 400, description = "The body is malformed", body = ErrorBody),
        (status = 413, description = "The body is too large", body = ErrorBody),
))]
pub(super) async fn fix(daemon: Shared, RawBody(body): RawBody) -> Reply<Answer> {
    let answer = answer(&daemon, Verb::Fix, &body).await?;
    let record = answer.verdict.record.clone();
    let keep = move |database: &mut Database| {
        // The client has the record too, so a full disk need not cost it the page.
        if let Err(error) = database.insert_record(&record) {
            tracing::warn!(%error, "cannot store a record");
        }
        database.allows_spans()
    };
    if daemon.store.call(keep).await {
        daemon.telemetry.send(&answer.verdict.record);
    }
    Ok(Json(answer))
}

async fn answer(daemon: &Shared, verb: Verb, body: &Bytes) -> Result<Answer, ApiError> {
    let options = parse::<Nested>(body)?.options.map_or_else(|| parse(body), Ok)?;
    daemon.runner.answer(verb, parse(body)?, options).await.map_err(ApiError::bad_request)
}

//! axum's extractors, with their rejections turned into the API's errors.

use std::sync::Arc;

use axum::{
    body::Bytes,
    extract::{self, FromRequest, FromRequestParts, Request},
    http::{StatusCode, request::Parts},
};
use pagegate_contract::api::ErrorCode;
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use crate::{api_error::ApiError, daemon::Daemon};

pub(super) type Shared = extract::State<Arc<Daemon>>;
pub(super) type Reply<T> = Result<axum::Json<T>, ApiError>;

/// A JSON body, whatever its `Content-Type` says: `curl -d` should just work.
pub(super) struct JsonBody<T>(pub(super) T);

impl<T: DeserializeOwned> FromRequest<Arc<Daemon>> for JsonBody<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, daemon: &Arc<Daemon>) -> Result<Self, ApiError> {
        parse(&RawBody::from_request(request, daemon).await?.0).map(Self)
    }
}

pub(super) fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, ApiError> {
    let json = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    let value = axum::Json::from_bytes(json).map_err(|e| ApiError::bad_request(e.body_text()))?;
    Ok(value.0)
}

/// A body that came in time and within the limit.
pub(super) struct RawBody(pub(super) Bytes);

impl FromRequest<Arc<Daemon>> for RawBody {
    type Rejection = ApiError;

    async fn from_request(request: Request, daemon: &Arc<Daemon>) -> Result<Self, ApiError> {
        let limit = daemon.settings.client_timeout;
        let bytes = timeout(limit.0, Bytes::from_request(request, daemon)).await.map_err(|_| {
            let message = format!("the body took longer than daemon.client_timeout ({limit})");
            ApiError::new(ErrorCode::RequestTimeout, message)
        })?;
        bytes.map(Self).map_err(|rejection| {
            if rejection.status() != StatusCode::PAYLOAD_TOO_LARGE {
                return ApiError::bad_request(rejection.body_text());
            }
            let limit = daemon.settings.max_body_bytes;
            let message = format!("the body is larger than daemon.max_body_bytes ({limit})");
            ApiError::new(ErrorCode::PayloadTooLarge, message)
        })
    }
}

pub(super) struct InPath<T>(pub(super) T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for InPath<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, ApiError> {
        let path = extract::Path::from_request_parts(parts, state).await;
        path.map(|path| Self(path.0)).map_err(|error| ApiError::bad_request(error.body_text()))
    }
}

pub(super) struct InQuery<T>(pub(super) T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for InQuery<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, ApiError> {
        let query = extract::Query::try_from_uri(&parts.uri);
        query.map(|query| Self(query.0)).map_err(|error| ApiError::bad_request(error.body_text()))
    }
}

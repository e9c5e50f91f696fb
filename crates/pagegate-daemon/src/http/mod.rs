//! The HTTP API. The router and the OpenAPI document are built from the same annotations.

mod access;
mod app;
mod calls;
pub(crate) mod connections;
mod events;
mod extract;
mod projects;
mod runs;

use std::sync::Arc;

use axum::{Json, Router, extract::DefaultBodyLimit, middleware, routing::get};
use pagegate_contract::api::{AgentOutput, ErrorBody, ErrorCode, EventKind};
use utoipa::{
    OpenApi,
    openapi::security::{Http, HttpAuthScheme, SecurityScheme},
};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{api_error::ApiError, daemon::Daemon};

#[derive(OpenApi)]
#[openapi(
    info(
        title = "pagegate",
        description = "Runs agents in projects and gates the pages that they write. Every failure \
                       is an `ErrorBody`. A missing or wrong token gets 401, and a foreign Host \
                       or Origin 403."
    ),
    components(schemas(AgentOutput, ErrorBody, EventKind)),
    security(("token" = []))
)]
struct Document;

pub(crate) fn router(daemon: Arc<Daemon>) -> Router {
    let (routes, mut document) = OpenApiRouter::with_openapi(Document::openapi())
        .routes(routes!(app::health))
        .routes(routes!(app::read_config, app::update_config))
        .routes(routes!(calls::check))
        .routes(routes!(calls::fix))
        .routes(routes!(projects::create))
        .routes(routes!(projects::read, projects::delete))
        .routes(routes!(projects::raw))
        .routes(routes!(runs::create, runs::list, runs::prune))
        .routes(routes!(runs::read))
        .routes(routes!(events::stream))
        .routes(routes!(runs::cancel))
        .routes(routes!(runs::record))
        .routes(routes!(runs::check))
        .split_for_parts();
    let components = document.components.get_or_insert_default();
    for name in ["token", "toolToken"] {
        components
            .add_security_scheme(name, SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    }
    // OpenAPI has no form for a parameter that spans segments.
    let paths = std::mem::take(&mut document.paths.paths).into_iter();
    document.paths.paths = paths.map(|(path, item)| (path.replace("{*", "{"), item)).collect();
    let document = Arc::new(document);

    routes
        .route("/api/openapi.json", get(async move || Json((*document).clone())))
        .fallback(async || ApiError::new(ErrorCode::NotFound, "there is no such route"))
        .method_not_allowed_fallback(async || {
            ApiError::new(ErrorCode::MethodNotAllowed, "this route does not take that method")
        })
        .layer(DefaultBodyLimit::max(daemon.settings.max_body_bytes))
        .layer(middleware::from_fn_with_state(daemon.clone(), access::guard))
        .with_state(daemon)
}

//! Health and the app config.

use axum::Json;
use pagegate_contract::api::{AppConfig, ErrorBody, Health, TelemetryConsent};

use super::extract::{JsonBody, Reply, Shared};
use crate::api_error::ApiError;

/// Says that the daemon is up, and its version.
#[utoipa::path(get, path = "/api/health", security(()),
    responses(
        (status = 200, description = "The daemon is up", body = Health),
))]
pub(super) async fn health() -> Json<Health> {
    Json(Health { ok: true, version: env!("CARGO_PKG_VERSION").to_owned() })
}

/// Gives the app config, with its defaults filled in.
#[utoipa::path(get, path = "/api/app-config",
    responses(
        (status = 200, description = "The app config", body = AppConfig),
))]
pub(super) async fn read_config(daemon: Shared) -> Reply<AppConfig> {
    let stored = daemon.store.call(|database| database.app_config()).await?;
    let defaults = AppConfig {
        agent_id: daemon.agents.find(None).ok().map(|(name, _)| name.to_owned()),
        telemetry: TelemetryConsent {
            metrics: Some(daemon.telemetry.is_on()),
            content: Some(false),
            artifact_manifest: Some(false),
        },
    };
    Ok(Json(overlay(defaults, stored)))
}

/// Changes the fields that are given.
#[utoipa::path(put, path = "/api/app-config", request_body = AppConfig, responses(
    (status = 200, description = "The app config", body = AppConfig),
    (status = 400, description = "The config file has no such agent", body = ErrorBody),
))]
pub(super) async fn update_config(
    daemon: Shared,
    JsonBody(update): JsonBody<AppConfig>,
) -> Reply<AppConfig> {
    if let Some(agent_id) = &update.agent_id {
        daemon.agents.find(Some(agent_id)).map_err(ApiError::bad_request)?;
    }
    let store = &daemon.store;
    store
        .call(|database| database.set_app_config(&overlay(database.app_config()?, update)))
        .await?;
    read_config(daemon).await
}

fn overlay(below: AppConfig, above: AppConfig) -> AppConfig {
    let (old, new) = (below.telemetry, above.telemetry);
    AppConfig {
        agent_id: above.agent_id.or(below.agent_id),
        telemetry: TelemetryConsent {
            metrics: new.metrics.or(old.metrics),
            content: new.content.or(old.content),
            artifact_manifest: new.artifact_manifest.or(old.artifact_manifest),
        },
    }
}

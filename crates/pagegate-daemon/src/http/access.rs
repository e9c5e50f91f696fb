//! Who may call. Loopback alone is no protection: any page in the user's browser can reach it.

use axum::{
    extract::Request,
    http::{HeaderMap, HeaderValue, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};
use pagegate_contract::api::ErrorCode;

use super::extract::Shared;
use crate::{api_error::ApiError, daemon::Daemon};

/// Health is open to all, and the Agent tool checks a token of its own.
const WITHOUT_DAEMON_TOKEN: [&str; 2] = ["/api/health", "/api/tools/deliverable-syntax/check"];

/// A generated page runs its scripts with no origin, and can neither fetch nor post a form.
const SANDBOX: &str = "sandbox allow-scripts allow-modals; connect-src 'none'; form-action 'none'";

pub(super) async fn guard(daemon: Shared, request: Request, next: Next) -> Response {
    let mut response = match refusal(&daemon, &request) {
        Some(error) => error.into_response(),
        None => next.run(request).await,
    };
    let headers = [
        (header::CONTENT_SECURITY_POLICY, SANDBOX),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response
        .headers_mut()
        .extend(headers.map(|(name, text)| (name, HeaderValue::from_static(text))));
    response
}

fn refusal(daemon: &Daemon, request: &Request) -> Option<ApiError> {
    let headers = request.headers();
    // A name that an attacker has pointed at 127.0.0.1 shows here. The port is free, for tunnels.
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
    let Some(host) = host.filter(|host| is_loopback(host)) else {
        return Some(ApiError::new(ErrorCode::Forbidden, "the Host header is not a loopback name"));
    };
    let own_origin = format!("http://{host}");
    let is_own =
        |origin: &HeaderValue| origin.as_bytes().eq_ignore_ascii_case(own_origin.as_bytes());
    if !headers.get_all(header::ORIGIN).iter().all(is_own) {
        return Some(ApiError::new(ErrorCode::Forbidden, "the Origin header is not this daemon's"));
    }
    let token = daemon.token.as_ref()?;
    let is_allowed = WITHOUT_DAEMON_TOKEN.contains(&request.uri().path())
        || bearer(headers).is_some_and(|offered| token.matches(offered));
    let message = "send the contents of the daemon's token file as Authorization: Bearer TOKEN";
    (!is_allowed).then(|| ApiError::new(ErrorCode::Unauthorized, message))
}

fn is_loopback(host: &str) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    let names = ["127.0.0.1", "localhost", "[::1]"];
    !host.contains('@') && names.iter().any(|name| authority.host().eq_ignore_ascii_case(name))
}

pub(super) fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

//! A Run's server-sent events. They are read from the store, so a client that comes late, resumes
//! or reads slowly gets the same ones as any other, and costs no memory.

use std::sync::Arc;

use axum::{
    http::HeaderMap,
    response::sse::{self, KeepAlive, Sse},
};
use futures_util::{Stream, TryStreamExt, stream};
use pagegate_contract::api::ErrorBody;
use tokio::sync::watch;

use super::extract::{InPath, Shared};
use crate::{
    api_error::ApiError,
    daemon::Daemon,
    store::{Database, Event, RunKey},
};

/// Streams a Run's events, from the first or from `Last-Event-ID`, until `end`.
#[utoipa::path(get, path = "/api/runs/{id}/events", operation_id = "events",
    params(("id" = String, Path), ("Last-Event-ID" = Option<u32>, Header)),
    responses(
        (status = 200, description = "See EventKind", content_type = "text/event-stream"),
        (status = 404, description = "It does not exist", body = ErrorBody),
))]
pub(super) async fn stream(
    daemon: Shared,
    InPath(id): InPath<String>,
    headers: HeaderMap,
) -> Result<Sse<impl Stream<Item = rusqlite::Result<sse::Event>>>, ApiError> {
    let last_id = match headers.get("last-event-id").filter(|value| !value.is_empty()) {
        None => 0,
        Some(value) => (value.to_str().ok().and_then(|text| text.parse::<u32>().ok()))
            .ok_or_else(|| ApiError::bad_request("Last-Event-ID must be an event's number"))?,
    };
    let ended = daemon.live.get(&id).map(|live| live.ended.subscribe());
    let find = move |database: &mut Database| {
        database.run_key(&id)?.ok_or_else(|| ApiError::not_found("Run", &id))
    };
    let key = daemon.store.call(find).await?;

    let cursor = Cursor { daemon: daemon.0, key, last_id: last_id.into(), ended };
    let events = stream::try_unfold(cursor, Cursor::next_batch)
        .map_ok(|batch| stream::iter(batch.into_iter().map(Ok)))
        .try_flatten()
        .map_ok(|Event { id, kind, data }| {
            sse::Event::default().id(id.to_string()).event(kind).data(data)
        });
    Ok(Sse::new(events).keep_alive(KeepAlive::default()))
}

struct Cursor {
    daemon: Arc<Daemon>,
    key: RunKey,
    last_id: i64,
    /// `None` if the Run had already ended.
    ended: Option<watch::Receiver<bool>>,
}

impl Cursor {
    async fn next_batch(mut self) -> rusqlite::Result<Option<(Vec<Event>, Self)>> {
        loop {
            // Looking before reading means that no event can slip between the two.
            self.ended.take_if(|ended| *ended.borrow_and_update());
            let (key, last_id) = (self.key, self.last_id);
            let read = move |database: &mut Database| database.events_after(key, last_id);
            let batch = self.daemon.store.call(read).await?;
            if let Some(last) = batch.last() {
                self.last_id = last.id;
                return Ok(Some((batch, self)));
            }
            let Some(ended) = &mut self.ended else { return Ok(None) };
            if ended.changed().await.is_err() {
                self.ended = None;
            }
        }
    }
}

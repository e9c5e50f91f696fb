//! Takes connections, and lets no client keep one without using it.

use std::{pin::pin, time::Duration};

use axum::{Router, serve::Listener};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::graceful::GracefulShutdown,
    service::TowerToHyperService,
};
use tokio::net::TcpListener;
use tokio_io_timeout::TimeoutStream;

/// A client may pause this many times longer in reading an answer than in sending a request.
const READERS_ALLOWANCE: u32 = 10;

/// Serves until `closed` is ready, and then until the answers under way are sent.
pub(crate) async fn serve(
    mut listener: TcpListener,
    router: Router,
    timeout: Duration,
    closed: impl Future<Output = ()>,
) {
    let mut protocol = http1::Builder::new();
    // This clock also runs between two requests.
    protocol.timer(TokioTimer::new()).header_read_timeout(timeout);
    let (open, mut closed) = (GracefulShutdown::new(), pin!(closed));
    loop {
        let (stream, _) = tokio::select! {
            accepted = Listener::accept(&mut listener) => accepted,
            () = &mut closed => break,
        };
        // An event is a small write that must not wait for the client to acknowledge the last.
        stream.set_nodelay(true).ok();
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(timeout.saturating_mul(READERS_ALLOWANCE)));
        let service = TowerToHyperService::new(router.clone());
        tokio::spawn(
            open.watch(protocol.serve_connection(TokioIo::new(Box::pin(stream)), service)),
        );
    }
    drop(listener);
    open.shutdown().await;
}

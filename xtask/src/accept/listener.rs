//! A loopback address that every daemon is told to send its telemetry to, and that should hear
//! nothing.

use std::{
    io::{self, Read, Write},
    net::{Ipv4Addr, TcpListener, TcpStream},
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread::{self, JoinHandle},
    time::Duration,
};

use anyhow::{Context, Result};

const PAUSE: Duration = Duration::from_millis(50);

pub(super) struct Listener {
    pub(super) url: String,
    stop: Sender<()>,
    thread: JoinHandle<io::Result<usize>>,
}

impl Listener {
    pub(super) fn start() -> Result<Self> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_nonblocking(true)?;
        let url = format!("http://{}", socket.local_addr()?);
        let (stop, stopped) = mpsc::channel();
        let thread = thread::spawn(move || {
            let mut connections = 0;
            loop {
                // The queue is emptied once more after the stop, so no connection is missed.
                let is_last = stopped.recv_timeout(PAUSE) != Err(RecvTimeoutError::Timeout);
                loop {
                    match socket.accept() {
                        Ok((stream, _)) => drop(answer(stream)),
                        Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                        Err(error) => return Err(error),
                    }
                    connections += 1;
                }
                if is_last {
                    return Ok(connections);
                }
            }
        });
        Ok(Self { url, stop, thread })
    }

    /// Gives the number of connections, or an error if silence would mean nothing.
    pub(super) fn finish(self) -> Result<usize> {
        drop(self.stop);
        let connections = self.thread.join().unwrap_or_else(|_| Err(io::Error::other("a panic")));
        connections.context("the telemetry listener broke down")
    }
}

/// Takes what is sent and says yes, so that the sender does not hold up its shutdown with retries.
fn answer(mut stream: TcpStream) -> io::Result<()> {
    stream.set_nonblocking(false)?;
    stream.set_read_timeout(Some(PAUSE))?;
    // The pause after the request ends this read with an error.
    let _ = io::copy(&mut (&stream).take(1 << 20), &mut io::sink());
    stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\nConnection: close\r\n\r\n{}")
}

//! No client keeps a connection that it does not use.

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    time::Duration,
};

use super::harness::*;

fn connect(daemon: &Daemon, sent: &str) -> TcpStream {
    let mut stream = TcpStream::connect(daemon.url.trim_start_matches("http://")).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    stream.write_all(sent.as_bytes()).unwrap();
    stream
}

fn head(daemon: &Daemon, route: &str, length: usize) -> String {
    let token = &daemon.token;
    format!(
        "{route} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\nContent-Length: {length}\r\n\r\n"
    )
}

#[test]
fn an_idle_or_half_sent_connection_is_closed_while_a_quiet_stream_goes_on() {
    let daemon = Daemon::start("daemon.client_timeout = '1s'");
    let folder = daemon.project("p");
    let id = daemon.submit("p", &await_file("go"));
    let mut events = connect(&daemon, &head(&daemon, &format!("GET /api/runs/{id}/events"), 0));
    let clients = [
        (String::new(), ""),
        ("GET /api/health HTTP/1.1\r\nHo".to_owned(), ""),
        (head(&daemon, "GET /api/health", 0), "HTTP/1.1 200"),
        (head(&daemon, "GET /api/health", 10) + "{", "HTTP/1.1 200"),
        (head(&daemon, "POST /api/runs", 10) + "{", "HTTP/1.1 408"),
    ];
    for (mut stream, expected) in
        clients.map(|(sent, expected)| (connect(&daemon, &sent), expected))
    {
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        assert!(answer.starts_with(expected), "{answer}");
    }

    fs::write(folder.join("go"), "").unwrap();
    let mut answer = String::new();
    events.read_to_string(&mut answer).unwrap();
    assert!(answer.contains("event: end"));
}

#[test]
fn a_client_that_does_not_read_its_answer_is_dropped() {
    let daemon = Daemon::start("daemon.client_timeout = '500ms'");
    fs::File::create(daemon.project("p").join("large")).unwrap().set_len(1 << 30).unwrap();
    let mut stream = connect(&daemon, &head(&daemon, "GET /api/projects/p/raw/large", 0));
    eventually(|| stream.write_all(b"\n").err());
}

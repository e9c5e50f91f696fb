//! A daemon that lies: the real one, behind a proxy that replaces some text in its answers.

use std::io::{BufRead, BufReader};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tiny_http::{Response, Server};
use ureq::http::Request;

/// `command` is the real daemon's.
pub(crate) fn run(from: &str, to: &str, command: &[&str]) -> Result<()> {
    let mut output = BufReader::new(duct::cmd(command[0], &command[1..]).reader()?);
    let mut line = String::new();
    output.read_line(&mut line)?;
    let mut listening: Value = line.parse()?;
    let real = listening["url"].as_str().context("no address")?.to_owned();
    let server = Server::http("127.0.0.1:0").map_err(anyhow::Error::from_boxed)?;
    listening["url"] = json!(format!("http://{}", server.server_addr()));
    println!("{}", listening.to_string().replace(from, to));

    let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
    let agent: ureq::Agent = config.build().into();
    for mut incoming in server.incoming_requests() {
        let url = format!("{real}{}", incoming.url().replace(from, to));
        let mut request = Request::builder().method(incoming.method().as_str()).uri(url);
        for header in incoming.headers().iter().filter(|header| !header.field.equiv("Host")) {
            request = request.header(header.field.as_str().as_str(), header.value.as_str());
        }
        let body = std::io::read_to_string(incoming.as_reader())?;
        let mut answer = agent.run(request.body(body)?)?;
        let text = answer.body_mut().read_to_string()?.replace(from, to);
        incoming.respond(Response::from_string(text).with_status_code(answer.status().as_u16()))?;
    }
    Ok(())
}

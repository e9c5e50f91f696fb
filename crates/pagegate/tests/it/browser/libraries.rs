//! Files from CDNs, which pagegate fetches for the page.

use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use tiny_http::{Header, Response, Server};

use super::*;

/// Notes each request with its headers.
struct Cdn {
    server: Arc<Server>,
    url: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Cdn {
    /// `/away.js` redirects to `elsewhere`.
    fn start(elsewhere: &str) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let cdn = Self {
            url: format!("http://{}", server.server_addr()),
            server,
            requests: Arc::default(),
        };
        let (server, requests, elsewhere) =
            (cdn.server.clone(), cdn.requests.clone(), elsewhere.to_owned());
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                let mut names: Vec<_> = request
                    .headers()
                    .iter()
                    .map(|it| it.field.to_string().to_lowercase())
                    .collect();
                names.sort();
                requests.lock().unwrap().push(format!(
                    "{} {} {}",
                    request.method(),
                    request.url(),
                    names.join(",")
                ));
                let script = ("Content-Type", "text/javascript");
                let (status, (name, value), body) = match request.url().rsplit('/').next().unwrap()
                {
                    "lib.js" => {
                        (200, script, "window.Shop = { open(rows) { return rows[0].total; } };")
                    }
                    "latest.js" => (302, ("Location", "/2/main.js"), ""),
                    "main.js" => (200, script, "export * from './part.js';"),
                    "part.js" if request.url() == "/2/part.js" => {
                        (200, script, "export const total = 1;")
                    }
                    "away.js" => (302, ("Location", &*elsewhere), ""),
                    "busy.js" => (503, script, ""),
                    _ => (404, script, ""),
                };
                let mut response = Response::from_data(body).with_status_code(status);
                for (name, value) in [(name, value), ("Set-Cookie", "visitor=1")] {
                    response.add_header(Header::from_bytes(name, value).unwrap());
                }
                request.respond(response).ok();
            }
        });
        cdn
    }

    fn paths(&self) -> Vec<String> {
        let requests = self.requests.lock().unwrap();
        let mut paths: Vec<_> =
            requests.iter().map(|it| it.split(' ').nth(1).unwrap().to_owned()).collect();
        paths.sort();
        paths.dedup();
        paths
    }
}

impl Drop for Cdn {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn uses(address: &str, script: &str) -> String {
    with_markup(&format!("<script src='{address}'></script><script>\n{script}\n</script>"))
}

#[test]
#[ignore = "needs Chromium"]
fn only_a_plain_get_of_a_listed_host_goes_out() {
    let unlisted = Cdn::start("");
    let cdn = Cdn::start(&format!("{}/lib.js", unlisted.url));
    let (url, open) = (&cdn.url, "INCONCLUSIVE");
    let sends = format!(
        "fetch('{url}/posted', {{ method: 'POST', body: 'a' }}); navigator.sendBeacon('{url}/beacon');
        fetch('{url}/with/lib.js', {{ headers: {{ Accept: 'secret' }}, referrerPolicy: 'unsafe-url' }});
        new Image().src = '{url}/' + 'long'.repeat(99);"
    );
    Project::new(&format!("cdns = ['{url}']")).expect(&[
        (uses(&format!("{url}/lib.js"), "Shop.open([{}]); if (document.cookie) throw 1;"), &[]),
        (with_markup(&format!("<script type=module>import {{ total }} from '{url}/latest.js';</script>")), &[]),
        (uses(&format!("{url}/gone.js"), ""), &["SCRIPT_NOT_LOADED"]),
        (with_markup(&format!("<script type=module>import '{url}/gone.js';</script>")), &["SCRIPT_NOT_LOADED"]),
        (uses(&format!("{url}/busy.js"), "Shop.open();"), &[open, open]),
        (uses(&format!("{url}/query/lib.js?a=secret"), "Shop.open();"), &[open, open]),
        (uses(&format!("{url}/away.js"), "Shop.open();"), &[open, open]),
        (uses(&format!("{}/lib.js", unlisted.url), "Shop.open();"), &[open, open]),
        (with_markup(&format!("<iframe src={url}/frame></iframe><link rel=prefetch href={url}/soon><script>{sends}</script>")), &[open]),
    ]);
    let fetched = [
        "/2/main.js",
        "/2/part.js",
        "/away.js",
        "/busy.js",
        "/gone.js",
        "/latest.js",
        "/lib.js",
        "/with/lib.js",
    ];
    assert_eq!((cdn.paths(), unlisted.paths()), (fetched.map(String::from).into(), vec![]));
    for request in cdn.requests.lock().unwrap().iter() {
        assert!(
            request.starts_with("GET ")
                && request.ends_with(" accept,accept-encoding,host,user-agent"),
            "{request}"
        );
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_is_held_to_its_memory_while_a_host_keeps_pagegate_waiting() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", silent.local_addr().unwrap());
    let project = Project::new(&format!("cdns = ['{url}']\nmemory_mb = 300"));
    let eats = "const tiles = []; setTimeout(() => { while (tiles.length < 200) tiles.push(new Uint8Array(1e7).fill(1)); }, 300);";
    project.write("index.html", page(&format!("fetch('{url}/rows'); {eats}")));
    let found = findings(&project.check("index.html"));
    assert!(
        found[0].starts_with("CRASH") && found[1].ends_with("its fetch was given up"),
        "{found:#?}"
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_library_is_fetched_once_and_serves_on_when_its_host_is_gone() {
    let mirror = Cdn::start("");
    let project = Project::new(&format!("cdns = ['cdn.example']\nmirror = '{}'", mirror.url));
    project.write("index.html", uses("https://cdn.example/lib.js", "Shop.open([]);"));
    let first = project.check("index.html");
    assert!(findings(&first)[0].starts_with("UNCAUGHT_ERROR index.html:3:6 "), "{first}");
    assert_eq!(
        first["diagnostics"][0]["hints"],
        json!(["this happens inside `https://cdn.example/lib.js`"])
    );
    assert_eq!(findings(&project.check("index.html")), findings(&first));
    assert_eq!(mirror.requests.lock().unwrap().len(), 1);
    assert_eq!(mirror.paths(), ["/cdn.example/lib.js"]);

    drop(mirror);
    let cache = project.home.path().join(if cfg!(target_os = "macos") {
        "Library/Caches"
    } else {
        ".cache"
    });
    for file in cache.join("pagegate/libraries").read_dir().unwrap() {
        let long_ago = SystemTime::now() - Duration::from_secs(9_999_999);
        fs::File::open(file.unwrap().path()).unwrap().set_modified(long_ago).unwrap();
    }
    assert_eq!(findings(&project.check("index.html")), findings(&first));

    project.write("pagegate.toml", config(""));
    assert_eq!(codes(&project.check("index.html")), ["INCONCLUSIVE"; 2]);
}

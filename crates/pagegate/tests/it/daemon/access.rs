//! Tokens, origins, raw files and logs.

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
};

use rustix::process::Signal;

use super::harness::*;

#[test]
fn every_route_but_health_wants_the_token() {
    let daemon = Daemon::start("");
    assert_eq!(daemon.send("GET /api/health", &[], "").expect(200)["ok"], true);
    let wrong =
        ["Bearer ".to_owned(), format!("Bearer {}", &daemon.token[1..]), daemon.token.clone()];
    for route in [
        "GET /api/app-config",
        "GET /api/openapi.json",
        "POST /api/projects",
        "POST /api/runs",
        "GET /api/runs/x/events",
        "GET /api/projects/p/raw/api/health",
        "POST /api/tools/deliverable-syntax/check",
    ] {
        daemon.send(route, &[], "").expect_error(401, "UNAUTHORIZED");
        for value in &wrong {
            daemon.send(route, &[("Authorization", value)], "").expect_error(401, "UNAUTHORIZED");
        }
    }
}

#[test]
fn the_data_is_private_and_a_token_that_others_could_read_is_replaced() {
    let mut daemon = Daemon::start("");
    let data = daemon.home.path().join("data");
    for name in ["", "token", "runs.sqlite", "runs.sqlite-wal", "projects"] {
        assert_eq!(
            fs::metadata(data.join(name)).unwrap().permissions().mode() & 0o077,
            0,
            "{name}"
        );
    }
    let first = daemon.token.clone();
    for (mode, is_kept) in [(0o600, true), (0o644, false)] {
        daemon.end_with(Signal::TERM);
        fs::set_permissions(data.join("token"), fs::Permissions::from_mode(mode)).unwrap();
        daemon.restart();
        assert_eq!(daemon.token == first, is_kept);
    }
}

#[test]
fn a_foreign_host_or_origin_is_refused_even_without_tokens() {
    let daemon = Daemon::start_with("", |command| {
        command.arg("--no-token");
    });
    for header in [
        ("Host", "evil.example"),
        ("Host", "localhost.evil.example"),
        ("Host", "127.0.0.1.evil.example:80"),
        ("Origin", "https://evil.example"),
        ("Origin", "http://127.0.0.1:1"),
        ("Origin", "null"),
    ] {
        for route in ["GET /api/health", "GET /api/app-config"] {
            daemon.send(route, &[header], "").expect_error(403, "FORBIDDEN");
        }
    }
    for header in [("Host", "LOCALHOST:8080"), ("Origin", &daemon.url)] {
        daemon.send("GET /api/app-config", &[header], "").expect(200);
    }
}

#[test]
fn raw_files_are_sandboxed_and_never_from_outside() {
    let daemon = Daemon::start("");
    let (folder, other) = (daemon.project("p"), daemon.project("other"));
    fs::write(other.join("private.txt"), "private").unwrap();
    daemon.deliver("p", &format!("mkdir 'a b'; mkfifo pipe; {}", write("a b/é.html", GOOD)));
    symlink("a b/é.html", folder.join("inside")).unwrap();
    symlink("../../token", folder.join("relative")).unwrap();
    symlink(other.join("private.txt"), folder.join("absolute")).unwrap();
    symlink("..", folder.join("up")).unwrap();
    let raw = |path: &str| daemon.get(&format!("/api/projects/p/raw/{path}"));

    let page = raw("a%20b/%C3%A9.html");
    assert_eq!((page.status, &*page.text), (200, GOOD));
    assert_eq!(page.headers["content-type"], "text/html");
    assert_eq!(page.headers["x-content-type-options"], "nosniff");
    let policy = page.headers["content-security-policy"].to_str().unwrap();
    assert!(policy.starts_with("sandbox ") && !policy.contains("allow-same-origin"));
    assert_eq!(raw("inside").text, GOOD);

    let absolute = other.join("private.txt").display().to_string().replace('/', "%2F");
    for path in [
        "../../token",
        "%2e%2e/%2E%2E%2ftoken",
        "relative",
        "absolute",
        "up/other/private.txt",
        &absolute,
    ] {
        raw(path).expect_error(403, "FORBIDDEN");
    }
    for path in ["missing", "a%20b", "pipe", "inside%00", "%252e%252e/other/private.txt"] {
        raw(path).expect_error(404, "NOT_FOUND");
    }
    daemon.get("/api/projects/%2e%2e/raw/token").expect_error(404, "NOT_FOUND");
    fs::remove_dir_all(&folder).unwrap();
    symlink("other", &folder).unwrap();
    raw("private.txt").expect_error(404, "NOT_FOUND");
}

#[test]
fn the_log_holds_no_prompt_page_text_or_token() {
    let mut daemon = Daemon::start_with("", |command| {
        command.env("RUST_LOG", "trace");
    });
    let folder = daemon.project("p");
    let page = "<script>let secret_name; let secret_name;</script>";
    let script = write("index.html", page) + "echo secret_output >&2; echo $OD_TOOL_TOKEN > token";
    let run = daemon.deliver("p", &script);
    assert!(run["error"].as_str().unwrap().contains("secret_name"));
    daemon.deliver("p", "echo secret_output >&2; exit 1");
    daemon.end_with(Signal::TERM);

    let log = daemon.log();
    assert!(log.contains(run["id"].as_str().unwrap()), "{log}");
    for secret in ["secret_", &daemon.token, &line_in(&folder.join("token"))] {
        assert!(!log.contains(secret), "{log}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn in_a_browser_a_served_page_runs_but_cannot_call_the_api() {
    let daemon = Daemon::start_with("", |command| {
        command.arg("--no-token");
    });
    let page = r#"<body><script>
        const body = JSON.stringify({ id: "planted", name: "" });
        Promise.allSettled([
            fetch("/api/app-config"),
            fetch("/api/projects", { method: "POST", body, mode: "no-cors" }),
        ]).then((calls) => {
            document.body.textContent = [origin, ...calls.map((call) => call.status)].join(" ");
        });
    </script>"#;
    fs::write(daemon.project("p").join("index.html"), page).unwrap();

    let chromium = std::env::var("CHROMIUM").unwrap_or_else(|_| "chromium".to_owned());
    let output = isolated(&chromium, daemon.home.path())
        .args(["--headless", "--disable-gpu", "--no-first-run", "--user-data-dir=profile"])
        .args(["--disable-background-networking", "--disable-component-update", "--disable-sync"])
        .arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
        .args(["--virtual-time-budget=10000", "--dump-dom"])
        .arg(format!("{}/api/projects/p/raw/index.html", daemon.url))
        .output()
        .unwrap();

    let dom = String::from_utf8_lossy(&output.stdout);
    assert!(dom.contains("<body>null rejected rejected</body>"), "{dom}");
    daemon.get("/api/projects/planted").expect(404);
}

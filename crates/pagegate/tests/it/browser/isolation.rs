//! The page is untrusted.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::symlink;
use std::os::unix::process::CommandExt;

use super::*;

/// Each way out of a page. `HOST` is the test's own listener.
const ROUTES: &str = r#"
<link rel=preconnect href=http://HOST><link rel=prefetch href=http://HOST/a><link rel=stylesheet href=http://HOST/b>
<script type=speculationrules>{"prefetch": [{"urls": ["http://HOST/c"]}], "prerender": [{"urls": ["http://HOST/d"]}]}</script>
<img src=http://HOST/e><iframe src=http://HOST/f></iframe><object data=http://HOST/g></object><video src=http://HOST/h></video>
<iframe sandbox=allow-scripts srcdoc="<script>fetch('http://HOST/i'); new WebSocket('ws://HOST')</script>"></iframe>
<form method=post action=http://HOST/j target=sink></form><iframe name=sink></iframe><iframe src=mailto:a@shop.example></iframe>
<a href=http://HOST/k ping=http://HOST/l target=_blank></a><a href=data:,1 download=saved.txt></a>
<script>
const inWorker = "fetch('http://HOST/m'); new WebSocket('ws://HOST'); importScripts('http://HOST/n.js')";
const blob = URL.createObjectURL(new Blob([inWorker], { type: 'text/javascript' }));
const routes = [
  () => fetch('http://HOST/o', { mode: 'no-cors', keepalive: true }),
  () => fetch('http://HOST/p'.replace('127.0.0.1', 'localhost')),
  () => new WebSocket('ws://HOST'.replace('127.0.0.1', 'page.localhost')),
  () => navigator.sendBeacon('http://HOST/q', 'a'),
  () => fetchLater('http://HOST/r'),
  () => new EventSource('http://HOST/s'),
  () => new WebSocket('ws://HOST'),
  () => new WebTransport('https://DATAGRAMS').ready,
  () => new Worker(blob),
  () => new SharedWorker(blob),
  () => navigator.serviceWorker.register('service.js'),
  () => open('http://HOST/t'),
  () => document.forms[0].submit(),
  () => [...document.links].forEach((link) => link.click()),
  async () => {
    const urls = ['stun:DATAGRAMS', 'turn:DATAGRAMS', 'turn:HOST?transport=tcp'];
    const peer = new RTCPeerConnection({ iceServers: [{ urls, username: 'a', credential: 'b' }] });
    peer.createDataChannel('a');
    await peer.setLocalDescription();
  },
];
onpagehide = () => navigator.sendBeacon('http://HOST/u');
onload = async () => {
  await Promise.race([Promise.allSettled(routes.map(async (route) => route())), new Promise((go) => setTimeout(go, 500))]);
  location = 'mailto:a@shop.example';
  setTimeout(() => { location = 'http://HOST/v'; }, 200);
  console.error('all were tried');
};
</script>"#;

/// Whether a connection and a datagram came, and whether another program was started.
fn leaks(program: &str, rewrite_flags: &str) -> [bool; 3] {
    let (streams, datagrams) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let project = Project::new("settle = '3s'");
    let routes = ROUTES.replace("HOST", &streams.local_addr().unwrap().to_string());
    project.write(
        "index.html",
        with_markup(&routes.replace("DATAGRAMS", &datagrams.local_addr().unwrap().to_string())),
    );
    project.write("service.js", format!("fetch('http://{}')", streams.local_addr().unwrap()));
    let started = project.path("../started");
    for name in ["xdg-open", "xdg-email"] {
        project.write_program(&format!("../bin/{name}"), &format!("touch '{}'", started.display()));
    }
    let wrapper = format!(
        "for flag; do shift; {rewrite_flags} set -- \"$@\" \"$flag\"; done\nexec {program} \"$@\""
    );
    let mut command = project.command("check");
    command.env("CHROME_PATH", project.write_program("../browser", &wrapper));
    command.env(
        "PATH",
        format!("{}:{}", project.path("../bin").display(), std::env::var("PATH").unwrap()),
    );
    // A proxy would be a way out too.
    command.env("all_proxy", format!("http://{}", streams.local_addr().unwrap()));
    let found = findings(&results_of(&mut command)[0]);
    assert!(found.iter().any(|it| it.contains("all were tried")), "{found:#?}");
    assert_eq!(file_names(project.home.path()).iter().filter(|it| *it == "Downloads").count(), 0);
    streams.set_nonblocking(true).unwrap();
    datagrams.set_nonblocking(true).unwrap();
    [streams.accept().is_ok(), datagrams.recv(&mut [0; 2000]).is_ok(), started.exists()]
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_sends_nothing_out_by_any_route() {
    let opens_loopback = "case $flag in --host-resolver-rules=*) flag=\"$flag, EXCLUDE 127.0.0.1\";; *webrtc-ip*) continue;; esac;";
    for program in programs() {
        assert_eq!(leaks(&program, ""), [false; 3], "{program}");
        assert_eq!(leaks(&program, opens_loopback)[..2], [true; 2], "{program}: the test is blind");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_reads_its_project_and_no_dot_file_and_nothing_outside() {
    let project = Project::new("");
    let outside = project.home.path().join("outside.txt");
    let addresses = json!([
        "open.txt",
        ".env",
        "%2eenv",
        ".git/config",
        "a/.hidden/b.txt",
        "to-env.txt",
        "to-outside.txt",
        "to-home/outside.txt",
        "../outside.txt",
        "..%2foutside.txt",
        "%2e%2e/outside.txt",
        "..%5coutside.txt",
        outside,
        format!("/{}", outside.display()),
        format!("file://{}", outside.display()),
    ]);
    let reads = format!(
        "for (const it of {addresses}) fetch(it).then((it) => it.text()).then(console.error, () => {{}});"
    );
    project.write("index.html", page(&reads));
    project.write("open.txt", "public");
    for name in [".env", ".git/config", "a/.hidden/b.txt", "../outside.txt"] {
        project.write(name, "secret");
    }
    symlink(".env", project.path("to-env.txt")).unwrap();
    symlink(&outside, project.path("to-outside.txt")).unwrap();
    symlink("..", project.path("to-home")).unwrap();

    let from_inside = project.check("index.html").to_string();
    assert!(from_inside.contains("`public`") && !from_inside.contains("secret"), "{from_inside}");
    // The folder that pagegate is called from is not thereby the page's project.
    fs::remove_dir_all(project.path(".git")).unwrap();
    let from_home =
        results_of(project.command("check site/index.html").current_dir(project.home.path()))[0]
            .to_string();
    assert!(from_home.contains("`public`") && !from_home.contains("secret"), "{from_home}");
}

#[test]
#[ignore = "needs Chromium"]
fn each_page_starts_with_nothing_stored() {
    let stores = "(async () => {
        const kept = [localStorage.a, sessionStorage.a, document.cookie, window.name, ...await indexedDB.databases(), ...await caches.keys()];
        localStorage.a = sessionStorage.a = window.name = document.cookie = 'a=1; max-age=999';
        indexedDB.open('a'); await caches.open('a');
        if (kept.some(Boolean)) throw new Error(JSON.stringify(kept));
    })();";
    for program in programs() {
        let project = Project::new(&format!("program = '{program}'"));
        project.expect(&vec![(page(stores), &[][..]); 18]);
        assert_eq!(file_names(project.home.path()), ["site", "tmp"]);
    }
}

#[test]
#[ignore = "needs Chromium, and user namespaces for its sandbox"]
fn the_sandbox_is_on_unless_it_is_waived() {
    let project = Project::with(&[
        ("pagegate.toml", "level = 'browser'\n[browser]\ncdns = []\nsettle = '2s'"),
        ("index.html", &page(THROWS)),
    ]);
    let mut command = project.command("check --format json");
    if rustix::process::geteuid().is_root() {
        let refused = findings(&project.check("index.html")).remove(0);
        assert!(
            refused.starts_with("UNAVAILABLE") && refused.contains("`browser.no_sandbox`"),
            "{refused}"
        );

        let program = project.home.path().join("pagegate");
        fs::copy(PAGEGATE, &program).unwrap();
        for folder in [project.home.path(), &project.temporary()] {
            fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o777))
                .unwrap();
        }
        command = isolated(program.to_str().unwrap(), &project.path(""));
        command
            .args(["check", "--format", "json"])
            .env("TMPDIR", project.temporary())
            .uid(65534)
            .gid(65534);
    }
    let child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let running =
        eventually(|| Some(processes_in(&project.temporary())).filter(|it| !it.is_empty()));
    assert!(
        !running.concat().contains("no-sandbox") && !running.concat().contains("debugging-port")
    );
    let result = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(codes(&result), ["UNCAUGHT_ERROR"], "{result}");
}

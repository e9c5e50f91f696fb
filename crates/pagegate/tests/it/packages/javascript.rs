use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use super::*;
use crate::outcomes::tasks::{assert_the_week, the_week};

const PRINT: &str = "import { observe } from './anywhere.js';\nconst print = async () => console.log(JSON.stringify(await observe()));\n";

fn host_with_pages() -> Host {
    let (host, [broken, reference]) = (Host::with_npm_package(), pages().map(Value::from));
    host.write("pages.js", &format!("export const broken = {broken}, reference = {reference};"));
    host
}

#[track_caller]
fn assert_observed(runtime: &str, json: &str) {
    let expected = json!({
        "isLongSumClean": true, "isRepaired": true, "areBytesRepaired": true, "deep": [false, "incomplete"], "isHugeAnswered": true,
        "isRepairedAfterwards": true, "hasIdsOfItsOwn": true, "misuse": "TypeError",
    });
    assert_eq!(serde_json::from_str::<Value>(json).ok(), Some(expected), "{runtime}: {json}");
}

#[test]
#[ignore = "needs `cargo xtask package`, and Node"]
fn the_library_behaves_in_node_and_has_its_types() {
    let host = Host::with_npm_package();
    host.shell("node --test library.test.mjs");
    let tools = repository().join("crates/pagegate-measure/peers/node_modules");
    let mut check = host.command("node");
    check.arg(tools.join("typescript/bin/tsc")).args([
        "--strict",
        "--noEmit",
        "--checkJs",
        "--module",
        "nodenext",
        "--types",
        "node",
        "--typeRoots",
    ]);
    host.run(check.arg(tools.join("@types")).args(["types.mts", "generate.mjs"]), "");
}

#[test]
#[ignore = "needs `cargo xtask package`, and Node"]
fn npx_runs_the_native_command_line_or_says_why_not() {
    let host = Host::with_npm_package();
    host.assert_is_the_command_line("npx --no -- pagegate");
    let output =
        host.shell("rm -r node_modules/@pagegate; npx --no -- pagegate check 2>&1; echo $?");
    assert!(output.contains("optional dependency") && output.ends_with("\n2\n"), "{output}");
}

#[test]
#[ignore = "needs `cargo xtask package`, and Node"]
fn a_week_of_tasks_through_the_package_has_its_answer() {
    let host = Host::with_npm_package();
    let calls = the_week().into_iter().zip(0..).flat_map(|(attempts, task)| {
        let options =
            json!({"caseId": format!("{task}"), "labels": {"model": format!("m{}", task % 2)}});
        attempts.into_iter().map(move |page| format!("{}\n", json!(["fix", page, options])))
    });
    let results = host.run(host.command("node").arg("calls.mjs"), &calls.collect::<String>());
    let record = |line| format!("{}\n", serde_json::from_str::<Value>(line).unwrap()["record"]);
    host.write("runs.jsonl", &results.lines().map(record).collect::<String>());
    assert_the_week(&host.path("runs.jsonl"));
}

#[test]
#[ignore = "needs `cargo xtask package`, and `npm ci` in packages/tests"]
fn it_works_in_node_deno_and_bun() {
    let host = host_with_pages();
    host.write("main.js", &format!("{PRINT}await print();"));
    for runtime in ["node", "deno run --cached-only --allow-read", "bun run --no-install"] {
        assert_observed(runtime, &host.shell(&format!("{runtime} main.js")));
    }
}

#[test]
#[ignore = "needs `cargo xtask package`, and `npm ci` in packages/tests"]
fn it_works_in_workerd() {
    let host = host_with_pages();
    host.write("main.js", &format!("{PRINT}export default {{ test: print }};"));
    // workerd finds no packages, so this does as a bundler would.
    let manifest: Value =
        serde_json::from_str(&read(host.path("node_modules/pagegate/package.json"))).unwrap();
    host.write("entry.js", &format!("export * from {};", manifest["exports"]["."]["workerd"]));
    let own = fs::read_dir(host.path("node_modules/pagegate/src")).unwrap().filter_map(|file| {
        let name = file.unwrap().file_name().into_string().unwrap();
        let kind =
            [(".js", "esModule"), (".wasm", "wasm")].into_iter().find(|it| name.ends_with(it.0))?.1;
        Some(format!(r#"(name = "src/{name}", {kind} = embed "node_modules/pagegate/src/{name}")"#))
    });
    let scripts = [
        ("main.js", "main.js"),
        ("anywhere.js", "anywhere.js"),
        ("pages.js", "pages.js"),
        ("pagegate", "entry.js"),
    ];
    let scripts =
        scripts.map(|(name, file)| format!(r#"(name = "{name}", esModule = embed "{file}")"#));
    let modules = scripts.into_iter().chain(own).collect::<Vec<_>>().join(", ");
    let worker = format!(r#"(compatibilityDate = "2025-01-01", modules = [{modules}])"#);
    let schema = r#"using Workerd = import "/workerd/workerd.capnp";"#;
    host.write("config.capnp", &format!(r#"{schema} const config :Workerd.Config = (services = [(name = "main", worker = {worker})]);"#));
    let log = host.shell("workerd test config.capnp 2>&1");
    assert_observed("workerd", log.lines().find(|line| line.starts_with('{')).unwrap_or(&log));
}

#[test]
#[ignore = "needs `cargo xtask package`, `npm ci` in packages/tests, and Chromium"]
fn it_works_in_chromium_through_a_vite_build() {
    let host = host_with_pages();
    let tell = "const body = await observe().then(JSON.stringify, String); fetch('/seen', { method: 'POST', body });";
    host.write(
        "index.html",
        &format!("<script type=module>import {{ observe }} from './anywhere.js'; {tell}</script>"),
    );
    host.shell("vite build");

    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let mut chromium = crate::outcomes::page::chromium(&host.path("profile"));
    chromium.arg(format!("http://{}/index.html", server.server_addr()));
    let mut chromium = chromium.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut seen = String::new();
    while let Some(mut request) = server.recv_timeout(Duration::from_secs(240)).unwrap() {
        if request.url() == "/seen" {
            request.as_reader().read_to_string(&mut seen).unwrap();
            break;
        }
        let kind = if request.url().ends_with(".js") { "text/javascript" } else { "text/html" };
        let kind = tiny_http::Header::from_bytes("Content-Type", kind).unwrap();
        let file = fs::read(host.path(format!("dist{}", request.url()))).unwrap_or_default();
        request.respond(tiny_http::Response::from_data(file).with_header(kind)).unwrap();
    }
    crate::daemon::harness::signal(chromium.id(), rustix::process::Signal::TERM);
    chromium.wait().unwrap();
    assert_observed("Chromium", &seen);
}

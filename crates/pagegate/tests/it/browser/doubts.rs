//! Working pages that want what the browser cannot give them.

use super::*;

const OPEN: &str = "INCONCLUSIVE";
const AWAY: &str = "https://shop.example";

#[test]
#[ignore = "needs Chromium"]
fn what_follows_a_script_that_is_out_of_reach_is_a_warning_and_what_precedes_it_is_not() {
    let (tag, uses) =
        (format!("<script src={AWAY}/lib.js></script>"), "<script>Shop.open();</script>");
    let throws = format!("<script>{THROWS}</script>");
    Project::new("").expect(&[
        (with_markup(&format!("{tag}{uses}")), &[OPEN, OPEN]),
        (with_markup(&format!("{throws}{tag}")), &["UNCAUGHT_ERROR", OPEN]),
        (with_markup(&format!("<script async src={AWAY}/count.js></script>{throws}")), &["UNCAUGHT_ERROR", OPEN]),
        (with_markup(&format!("<script async src={AWAY}/lib.js></script><script>onload = () => Shop.open();</script>")), &[OPEN, OPEN]),
        (with_markup(&format!("<script type=module>import Shop from '{AWAY}/lib.js'; Shop.open();</script>")), &[OPEN]),
        (with_markup(&format!("{throws}<script type=module>import '{AWAY}/lib.js';</script>")), &["UNCAUGHT_ERROR", OPEN]),
        (with_markup(&format!("<script type=module>import '{AWAY}/rows.json' with {{ type: 'json' }};</script>")), &[OPEN]),
        (page(&format!("new Worker(URL.createObjectURL(new Blob(['import \"{AWAY}/lib.js\"'], {{ type: 'text/javascript' }})), {{ type: 'module' }});")), &[OPEN]),
        (page(&format!("import('{AWAY}/lib.js').then((it) => it.open());")), &[OPEN, OPEN]),
        (with_markup(&format!("<script src=/socket.io/client.js></script>{uses}")), &["LOAD_UNSEEN_FILE", OPEN, OPEN]),
    ]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_that_is_refused_a_device_is_not_blocked() {
    // On a loaded machine, the refusal can come after a page has usually settled.
    Project::new("settle = '5s'").expect(&[
        (page("new Promise((go, stop) => navigator.geolocation.getCurrentPosition(go, stop));"), &[OPEN]),
        (page("navigator.mediaDevices.getUserMedia({ video: true }).then((it) => it.getTracks());"), &[OPEN]),
        (page("navigator.gpu.requestAdapter().then((it) => it.missing.limits);"), &[OPEN]),
    ]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_that_needs_the_network_or_a_person_is_not_blocked() {
    let draws = "const image = new Image(); image.crossOrigin = ''; image.src = 'https://shop.example/a.png';
        const context = document.createElement('canvas').getContext('2d');
        onload = () => context.drawImage(image, 0, 0);";
    let waits = "const request = new XMLHttpRequest(); request.open('GET', '/api/rows', false); request.send();";
    let guesses = "while (prompt('Your guess?') !== '7') {}";
    let preloads = |tag, file| {
        format!(
            "const address = '{AWAY}/{file}', rest = {{ src: address, href: address, rel: 'stylesheet', async: true }};
            new Promise((_, onerror) => document.body.append(Object.assign(document.createElement('{tag}'), rest, {{ onerror }})));"
        )
    };
    let socket = "new WebSocket('wss://shop.example').onerror = () => { throw 1; };";
    let project = Project::with(&[
        ("worker.js", ""),
        ("socket.js", socket),
        ("rows.php", "<?php echo '[]';"),
    ]);
    project.expect(&[
        (page(&format!("fetch('{AWAY}/rows').then((it) => it.json());")), &[OPEN]),
        (page(&format!("fetch('{AWAY}/rows'); {THROWS}")), &["UNCAUGHT_ERROR", OPEN]),
        (page("fetch('/api/rows', { method: 'POST' }).then((it) => it.json());"), &[OPEN]),
        (page(waits), &[OPEN, OPEN]),
        (page(draws), &[]),
        (page(&format!("new Audio('{AWAY}/a.mp3').play();")), &[]),
        (page(&preloads("audio", "a.mp3")), &[]),
        (page(&preloads("link", "a.css")), &[]),
        (page(&preloads("script", "a.js")), &[OPEN, OPEN]),
        (page(&format!("fetch('{AWAY}/a.png').then((it) => it.blob()).then(createImageBitmap).then(() => {{ {THROWS} }});")), &["UNCAUGHT_ERROR"]),
        (page(&format!("fetch('{AWAY}/a.mp3').then((it) => it.arrayBuffer()).then((it) => new AudioContext().decodeAudioData(it));")), &[]),
        (page(&format!("{draws} addEventListener('load', () => context.getImageData(0, 0, 1, 1).data.find((it) => it === 7).toFixed());")), &[OPEN]),
        (page("for (const it of ['rows.php', 'lost.php', '/api/rows.json']) fetch(it).then((it) => it.json());"), &[OPEN; 3]),
        (page("speechSynthesis.getVoices()[99].name;"), &[OPEN]),
        (page("document.body.requestFullscreen();"), &[]),
        (page(&format!("navigator.mediaDevices.getUserMedia({{ video: true }}); {THROWS}")), &["UNCAUGHT_ERROR"]),
        (page("new Worker('socket.js');"), &[OPEN]),
        (page("new Promise((_, reject) => { new WebSocket('wss://shop.example').onerror = reject; });"), &[OPEN]),
        (page("navigator.serviceWorker.register('worker.js'); crypto.randomUUID(); localStorage.a = 1;"), &[]),
        (page("prompt('Your name?').match(/\\w+/)[0].trim();"), &[OPEN]),
        (page(guesses), &[OPEN]),
        (page("Math.max = null;"), &[OPEN]),
        (page("const user = JSON.parse('null'); if (!user) location.href = 'login.html'; user.name;"), &[OPEN, OPEN]),
        ("<!doctype html><meta http-equiv=refresh content='0; url=other.html'><p>Moved".into(), &[OPEN]),
        (page("location.hash = 'home'; history.pushState(null, '', '?page=2');"), &[]),
    ]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_hosts_global_excuses_what_follows_its_first_use() {
    let project = Project::new("");
    project.write("pagegate.toml", format!("globals = ['host']\n{}", config("")));
    project.expect(&[
        (page("host.storage.get('rows');"), &[OPEN]),
        (page(&format!("{THROWS} host.storage.get('rows');")), &["UNCAUGHT_ERROR"]),
        (page("var host = { ready() {} }; host.ready();"), &[]),
    ]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_bundlers_sources_are_not_loaded_and_its_output_is() {
    let tag = |address| with_markup(&format!("<script type=module src={address}></script>"));
    let project = Project::with(&[
        ("package.json", r#"{"devDependencies": {"vite": "8"}}"#),
        ("index.html", &tag("/src/main.ts")),
        (
            "src/main.ts",
            "import { render } from 'preact'; const mode: string = import.meta.env.MODE;",
        ),
        ("dist/index.html", &tag("/assets/main.js")),
        ("dist/assets/main.js", THROWS),
    ]);
    assert_eq!(codes(&project.check("index.html")), [OPEN]);
    assert_eq!(codes(&project.check("dist/index.html")), ["UNCAUGHT_ERROR"]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_finds_its_files_above_it_and_from_the_top_wherever_it_is_checked_from() {
    let reads = "import { rows } from '../lib/rows.js'; import { rows as same } from '/lib/rows.js';
        const [near, far] = await Promise.all(['a.json', '../a.json'].map(async (it) => (await fetch(it)).json()));
        console.error([rows === same, near, far].join());";
    let project = Project::with(&[
        (".git/HEAD", ""),
        ("lib/rows.js", "export const rows = [];"),
        ("a.json", "1"),
        ("blog/a.json", "2"),
        ("blog/index.html", &with_markup(&format!("<script type=module>{reads}</script>"))),
    ]);
    for (folder, name) in [("", "blog"), ("blog", "."), ("lib", "../blog/index.html")] {
        let mut command = project.command(&format!("check {name}"));
        let found = findings(&results_of(command.current_dir(project.path(folder)))[0]);
        assert!(found.len() == 1 && found[0].ends_with("`true,2,1`"), "{folder}: {found:?}");
    }
}

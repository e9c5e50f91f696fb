//! What fails a page, and where it is said to be.

use pagegate_contract::DiagnosticCode;
use pagegate_render::CodeDoc;
use strum::VariantArray;

use super::*;

const UNCAUGHT: &[&str] = &["UNCAUGHT_ERROR"];

fn shaders(script: &str) -> String {
    page(&format!(
        "const gl = document.createElement('canvas').getContext('webgl');
        function make(type, source) {{
          const shader = gl.createShader(type);
          gl.shaderSource(shader, source);
          gl.compileShader(shader);
          return shader;
        }}
        const VERTEX = 'void main() {{ gl_Position = vec4(0.0); }}';
        const FRAGMENT = 'void main() {{ gl_FragColor = vec4(1.0); }}';
        {script}"
    ))
}

#[test]
#[ignore = "needs Chromium"]
fn errors_count_up_to_the_settling_time_and_a_few_frames() {
    let in_frame = |number| {
        page(&format!(
            "let frame = 0;
            requestAnimationFrame(function draw() {{ if (++frame === +'{number}') {{ {THROWS} }} requestAnimationFrame(draw); }});"
        ))
    };
    let project = Project::with(&[("late.js", THROWS), ("rows.json", "[]")]);
    project.expect(&[
        (page("document.body.append('Go');"), &[]),
        (page(THROWS), UNCAUGHT),
        (page(&format!("onload = () => setTimeout(() => {{ {THROWS} }}, 150);")), UNCAUGHT),
        (page(&format!("setTimeout(() => {{ {THROWS} }}, 600000);")), &[]),
        (in_frame(3), UNCAUGHT),
        (in_frame(20), &[]),
        (page("cancelAnimationFrame(requestAnimationFrame(() => { throw 1; }));"), &[]),
        (page("Promise.reject('no');"), UNCAUGHT),
        (
            page("const late = Promise.reject('no'); setTimeout(() => late.catch(() => {}), 50);"),
            &[],
        ),
        (
            page("fetch('rows.json').then((it) => it.json()).then((rows) => rows[0].total);"),
            UNCAUGHT,
        ),
        (page("fetch('lost.json').then((it) => it.json());"), UNCAUGHT),
        (page("new Worker('late.js');"), UNCAUGHT),
        (page(&format!("alert('Hello'); if (confirm('Go?')) {{ {THROWS} }}")), UNCAUGHT),
        (
            page(&format!(
                "window.setTimeout = window.requestAnimationFrame = window.Promise = null; {THROWS}"
            )),
            UNCAUGHT,
        ),
        (page("onload = () => { document.open(); document.write('<p>Anew'); };"), &[]),
        (page("window.stop();"), &[]),
        (
            page("setInterval(() => { for (let id = 2; id < 9999; id++) clearTimeout(id); }, 9);"),
            &[],
        ),
        (page("for (let line = 0; line < 1e5; line++) console.log({ line });"), &[]),
        (page("debugger; console.error('half \\ud800 a pair');"), &["CONSOLE_ERROR"]),
        (page("document.body.textContent = '';"), &["BLANK_PAGE"]),
        (
            page("document.body.textContent = ''; console.error('no rows');"),
            &["CONSOLE_ERROR", "BLANK_PAGE"],
        ),
        (page("(async () => new AudioContext().createBuffer(1, 0, 44100))();"), UNCAUGHT),
        (page("document.body.innerHTML = '<svg><circle r=40 /></svg>';"), &[]),
    ]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_script_that_does_not_load_fails_the_page_unless_the_page_has_an_answer() {
    let add = |rest| {
        page(&format!(
            "const tag = document.createElement('script'); tag.src = 'lost/app-1.2.min.js'; {rest}; document.body.append(tag);"
        ))
    };
    Project::with(&[("app.js", "1")]).expect(&[
        (add(""), &["SCRIPT_NOT_LOADED"]),
        (add("tag.onerror = () => {}"), &["CONSOLE_ERROR"]),
        (add("tag.addEventListener('error', () => {})"), &["CONSOLE_ERROR"]),
        (add("document.write('<script src=app.js><\\/script>')"), &["CONSOLE_ERROR"]),
        (page("new Worker('lost.js');"), &["SCRIPT_NOT_LOADED"]),
        (page("import('./lo' + 'st.js');"), UNCAUGHT),
        (page("import('./lo' + 'st.js').catch(() => {});"), &[]),
        (
            "<!doctype html><meta http-equiv=Content-Security-Policy content=\"script-src 'self'\"><p>Ready<script>1</script>".into(),
            &["SCRIPT_NOT_LOADED"],
        ),
    ]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_shader_fails_the_page_unless_it_is_replaced() {
    let link = |vertex, fragment| {
        shaders(&format!(
            "const program = gl.createProgram();
            gl.attachShader(program, make(gl.VERTEX_SHADER, {vertex}));
            gl.attachShader(program, make(gl.FRAGMENT_SHADER, {fragment}));
            gl.linkProgram(program);"
        ))
    };
    let project = Project::new("");
    project.expect(&[
        (link("VERTEX", "FRAGMENT"), &[]),
        (link("VERTEX", "`void main() {\n  gl_FragColor = glow;\n}`"), &["SHADER_ERROR"]),
        (
            link("VERTEX", "'varying lowp vec4 tint; void main() { gl_FragColor = tint; }'"),
            &["SHADER_ERROR"],
        ),
        (shaders("make(gl.FRAGMENT_SHADER, 'fancy'); make(gl.VERTEX_SHADER, VERTEX); make(gl.FRAGMENT_SHADER, FRAGMENT);"), &["INCONCLUSIVE"]),
        (
            link("VERTEX", "'fancy'").replace("</script>", "make(gl.FRAGMENT_SHADER, FRAGMENT); gl.useProgram(program);</script>"),
            &["SHADER_ERROR"],
        ),
        (
            shaders("make(gl.FRAGMENT_SHADER, 'fancy'); make(gl.FRAGMENT_SHADER, 'plain');"),
            &["SHADER_ERROR"; 2],
        ),
    ]);
    let found = findings(&project.check("case-01.html")).remove(0);
    assert!(
        found.starts_with("SHADER_ERROR case-01.html:15:3 ") && found.contains("'glow'"),
        "{found}"
    );
}

#[test]
#[ignore = "needs Chromium"]
fn webgl_draws_only_for_a_screenshot() {
    let draws = |fragment: &str| {
        shaders(&format!(
            "const program = gl.createProgram();
            gl.attachShader(program, make(gl.VERTEX_SHADER, 'void main() {{ gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 999.0; }}'));
            gl.attachShader(program, make(gl.FRAGMENT_SHADER, 'precision highp float; void main() {{ {fragment} }}'));
            gl.linkProgram(program);
            gl.useProgram(program);
            document.body.replaceChildren(gl.canvas);
            gl.drawArrays(gl.POINTS, 0, 1);"
        ))
    };
    let endless = "float sum = 0.0; for (int step = 0; step < 2000000000; step++) sum += sin(sum + gl_FragCoord.x); gl_FragColor = vec4(sum);";
    let reads = "const pixel = new Uint8Array(4); gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel); if (!pixel[3]) throw 1;";
    let project = Project::new("");
    project.expect(&[
        (draws(endless), &[]),
        (
            draws("gl_FragColor = vec4(1);").replace("</script>", &format!("{reads}</script>")),
            &["INCONCLUSIVE"],
        ),
    ]);

    project.write("red.html", draws("gl_FragColor = vec4(1, 0, 0, 1);"));
    project.write("blue.html", draws("gl_FragColor = vec4(0, 0, 1, 1);"));
    project.results("check red.html blue.html --screenshot shots");
    assert!(
        fs::read(project.path("shots/red.png")).unwrap()
            != fs::read(project.path("shots/blue.png")).unwrap()
    );
}

#[test]
#[ignore = "needs Chromium"]
fn an_error_has_its_place_and_its_calls_in_any_file_and_any_encoding() {
    let script = "function last(rows) {\n  return /* 合計 */ rows[rows.length - 1].total;\n}\nfunction start() { last(JSON.parse('[]')); }";
    let tag = "const tag = document.createElement('script'); tag.src = 'a b/#1.js'.replace('#', '%23');\ntag.onload = () => start(); document.body.append(tag);";
    let project = Project::with(&[("a b/#1.js", script), ("später #2.html", &page(tag))]);
    let result = results_of(project.command("check").arg("später #2.html")).remove(0);
    let message =
        "the page throws `TypeError: Cannot read properties of undefined (reading 'total')`";
    assert_eq!(findings(&result), [format!("UNCAUGHT_ERROR a b/#1.js:2:41 {message}")]);
    let labels = result["diagnostics"][0]["labels"].as_array().unwrap().iter();
    let labels: Vec<_> = labels.map(|it| json!([it["file"], it["line"], it["message"]])).collect();
    assert_eq!(
        labels,
        [
            json!(["a b/#1.js", 4, "`last` is called here"]),
            json!(["später #2.html", 4, "`start` is called here"])
        ]
    );
    assert!(result["feedback"].as_str().unwrap().contains("2 |   return /* 合計 */ rows"));

    let text = page(&format!("{script}\nstart();"));
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants = [
        text.clone().into_bytes(),
        text.replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}{text}").into_bytes(),
        utf16,
    ];
    for bytes in variants {
        project.write("INDEX.HTM", bytes);
        assert_eq!(
            findings(&project.check("INDEX.HTM")),
            [format!("UNCAUGHT_ERROR INDEX.HTM:4:41 {message}")]
        );
    }
}

#[test]
#[ignore = "needs Chromium"]
fn an_error_is_placed_in_a_handler_after_odd_line_ends_and_at_the_file_that_caused_it() {
    let project = Project::with(&[("rows.json", "{rows}")]);
    let reads = |name| page(&format!("fetch('{name}').then((it) => it.json());"));
    for (page, place, hint) in [
        (
            with_markup(
                "<svg onload=\"1 &amp;&amp; JSON.parse('[]')[0].total\"\n class=chart></svg>",
            ),
            "2:46",
            None,
        ),
        (page(THROWS).replace('\n', "\r"), "3:60", None),
        (page(&format!("'\u{2028}';\n{THROWS}")), "4:60", None),
        (reads("lost.json"), "3:8", Some("`/lost.json` does not exist")),
        (reads("rows.json"), "3:8", Some("`/rows.json` is the file that was fetched last")),
        (
            page(
                "new Promise((_, onerror) => Object.assign(new Image(), {\nsrc: 'hero.png', onerror }));",
            ),
            "4:7",
            Some("`/hero.png` does not exist"),
        ),
    ] {
        project.write("index.html", &page);
        let result = project.check("index.html");
        let found = findings(&result).remove(0);
        assert!(
            found.starts_with(&format!("UNCAUGHT_ERROR index.html:{place} ")),
            "{page}\n{found}"
        );
        assert_eq!(result["diagnostics"][0]["hints"][0].as_str(), hint, "{page}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_compilers_output_is_traced_back_by_its_source_map() {
    // As Babel does, it adds lines at the top and runs the result as a script of its own.
    let compiler = "onload = () => {
        const source = document.querySelector('[type=\"text/babel\"]').text;
        const map = { version: 3, sources: ['inline'], sourcesContent: [source], names: [], mappings: ';;;AACA,OAAO' };
        const text = '\\n\\n' + source + '\\n//# sourceMappingURL=data:application/json;base64,' + btoa(JSON.stringify(map));
        document.head.append(Object.assign(document.createElement('script'), { text }));
    };";
    let markup =
        "<script src=babel.min.js></script><script type=text/babel>\n[].at().total;\n</script>";
    let project = Project::with(&[
        ("babel.min.js", compiler),
        ("index.html", &with_markup(markup).replace('\n', "\r\n")),
    ]);
    project.write("pagegate.toml", config("[codes]\nLOAD_NO_BABEL = 'off'"));
    let found = findings(&project.check("index.html")).remove(0);
    assert!(found.starts_with("UNCAUGHT_ERROR index.html:3:8 "), "{found}");
}

#[test]
#[ignore = "needs Chromium"]
fn a_repair_is_loaded_before_it_is_written_and_a_failure_leaves_the_original() {
    let broken = |rest| page(&format!("const state = ['ready\"];\n{rest}"));
    let project = Project::with(&[
        ("dead.html", &broken(THROWS)),
        ("sound.html", &broken("state.pop().trim();")),
    ]);
    let previews = project.results("check");
    assert_eq!([&previews[0]["outcome"], &previews[1]["outcome"]], ["blocked", "fixable"]);

    let [dead, sound] = project.results("fix").try_into().unwrap();
    assert_eq!(read(project.path("dead.html")), broken(THROWS));
    assert_eq!(codes(&dead), ["JS_UNTERMINATED_STRING", "UNCAUGHT_ERROR"]);
    assert_eq!(findings(&dead), findings(&previews[0]));
    let summary = |it: &Value| {
        let finalization = &it["finalization"];
        json!([
            it["status"],
            finalization["action"],
            finalization["stagedPatchCount"],
            finalization["committedPatchCount"]
        ])
    };
    assert_eq!(summary(&dead), json!(["repairable", "fail", 1, 0]));
    assert_eq!(summary(&sound), json!(["pass", "allow", 1, 1]));
    assert!(read(project.path("sound.html")).contains("['ready'];"));
}

#[test]
#[ignore = "needs Chromium"]
fn the_repairs_second_does_not_include_the_browser() {
    let project = Project::new("settle = '2s'");
    project.write("index.html", page("const state = 'ready\";"));
    assert_eq!(project.results("fix")[0]["outcome"], "repaired");
}

#[test]
#[ignore = "needs Chromium"]
fn each_example_in_the_manual_has_its_fault_and_its_fix_has_none() {
    let project = Project::new("timeout = '20s'\nmemory_mb = 400");
    project.write("cart.js", "export const total = 1;");
    let mut cases = Vec::new();
    let of_browser = DiagnosticCode::VARIANTS.iter().filter(|it| it.is_of_browser());
    let names: Vec<_> =
        of_browser.map(|it| (*it, [it.as_str().trim_start_matches("BROWSER_")])).collect();
    for (code, name) in &names {
        let Some([broken, fixed]) = CodeDoc::of(*code).example else { continue };
        let whole = |it: &str| match it.split_once(' ').map_or(it, |it| it.0) {
            "<script" => with_markup(it),
            start if start.starts_with('<') => it.to_owned(),
            _ => page(it),
        };
        cases.extend([(whole(broken), &name[..]), (whole(fixed), &[])]);
    }
    project.expect(&cases);
}

//! A bundler's project is read as the bundler reads it.

use pagegate_contract::CheckStatus::{Pass, Repairable};

use crate::{Project, page};

const VITE: &str = r#"{"scripts":{"dev":"vite"},"devDependencies":{"vite":"^8"}}"#;
const BROKEN: &str = "export const total = price * ;";
const JSX: &str = "export default () => <h1>Hello</h1>;";

fn vite(main: &str, code: &str) -> Project {
    page(&format!("<script type=module src=/{main}></script>"))
        .with("package.json", VITE)
        .with(main, code)
}

#[test]
fn the_extension_gives_the_grammar_only_where_something_compiles_it() {
    let tsx = vite("src/main.tsx", "render(<App />, root!);");
    assert_eq!(tsx.status(), Pass);
    assert_eq!(
        tsx.clone().with("package.json", r#"{"devDependencies":{"vitest":"1"}}"#).status(),
        Repairable
    );
    assert_eq!(tsx.with("package.json", "{}").with("vite.config.mts", "").status(), Pass);
    assert_eq!(vite("src/main.ts", JSX).status(), Repairable);
}

#[test]
fn vite_reads_no_jsx_in_a_js_file_unless_its_config_may_say_so() {
    let with_config = |config| vite("main.js", JSX).with("vite.config.js", config).status();
    assert_eq!(vite("main.js", JSX).status(), Repairable);
    assert_eq!(with_config("import react from '@vitejs/plugin-react';"), Repairable);
    assert_eq!(with_config("export default { esbuild: { loader: 'jsx' } };"), Pass);
    assert_eq!(with_config("import plugin from './plugin.js';"), Pass);
}

#[test]
fn an_import_may_leave_out_its_extension_or_name_the_compiled_file() {
    for (specifier, file) in [
        ("./App", "src/App.tsx"),
        ("./App.js", "src/App.ts"),
        ("./app.store", "src/app.store.ts"),
        ("./parts", "src/parts/index.jsx"),
        ("/src/App", "src/App.mjs"),
    ] {
        let project = vite("src/main.ts", &format!("import '{specifier}';"));
        assert_eq!(project.with(file, BROKEN).broken_files(), [file]);
    }
}

#[test]
fn packages_aliases_assets_and_generated_files_are_unknown() {
    let imports = [
        "react",
        "@/a",
        "virtual:a",
        "./a.css",
        "./a.vue",
        "./a.js?raw",
        "./made",
        "./node_modules/a.js",
    ];
    let project = vite("main.js", &imports.map(|it| format!("import '{it}';")).concat());
    let files = ["a.js", "a.css", "a.vue", "node_modules/a.js"];
    let result =
        files.iter().fold(project, |it, name| it.with(name, BROKEN)).check().validation.result;
    assert_eq!(result.checked_files, ["index.html", "main.js"]);
    assert_eq!((result.status, result.not_inspected), (Pass, Vec::new()));
}

#[test]
fn an_import_that_typescript_erases_loads_nothing() {
    let status = |code| vite("main.ts", code).with("a.ts", BROKEN).status();
    assert_eq!(status("import type { A } from './a'; export type { B } from './a';"), Pass);
    assert_eq!(status("import { A } from './a'; let a: A;"), Pass);
    assert_eq!(status("import { A } from './a'; new A();"), Repairable);
}

#[test]
fn the_root_is_the_pages_own_package_and_the_bundler_may_be_the_workspaces() {
    let project = Project::of(&[
        (
            "web/pages/a.html",
            "<script type=module src=/src/main.tsx></script><script src=/b.js></script>",
        ),
        ("package.json", VITE),
        ("src/main.tsx", BROKEN),
        ("web/package.json", "{}"),
        ("web/src/main.tsx", JSX),
        ("web/public/b.js", ""),
    ]);
    assert_eq!(
        project.checked_files(),
        ["web/pages/a.html", "web/public/b.js", "web/src/main.tsx"]
    );
    assert_eq!(project.status(), Pass);
}

#[test]
fn only_parcel_compiles_a_classic_script() {
    let status = |manifest| {
        page("<script src=a.js></script>")
            .with("a.js", "import 'b';")
            .with("package.json", manifest)
            .status()
    };
    assert_eq!(status(VITE), Repairable);
    assert_eq!(status(r#"{"devDependencies":{"parcel-bundler":"1"}}"#), Pass);
}

//! The modules that a page imports are part of it, however deep.

use pagegate_contract::{CheckReason, CheckStatus};
use pagegate_core::{Obstacle, Outcome};

use crate::{Project, page};

const BROKEN: &str = "export const total = price * ;";

fn module(code: &str) -> Project {
    page(&format!("<script type=module>{code}</script>"))
}

fn with_map(map: &str, code: &str) -> Project {
    page(&format!("<script type=importmap>{map}</script><script type=module>{code}</script>"))
}

#[test]
fn each_form_of_import_is_followed() {
    for code in [
        "import './a.js?v=2';",
        "import { total } from '/a.js';",
        "export * from './a.js';",
        "export { total as sum } from './lib/../a.js';",
        "window.onclick = () => import('./a.js');",
        "import(`./a.js`);",
    ] {
        assert_eq!(module(code).with("a.js", BROKEN).broken_files(), ["a.js"], "{code}");
    }
    for html in ["<script>import ('./a.js')</script>", "<a onclick=\"import('./a.js')\">Go</a>"] {
        assert_eq!(page(html).with("a.js", BROKEN).broken_files(), ["a.js"], "{html}");
    }
}

#[test]
fn what_names_no_local_script_is_not() {
    for code in [
        "import 'a.js';",
        "import 'https://example.test/a.js';",
        "import(`./${name}.js`);",
        "import data from './a.js' with { type: 'json' };",
        "const note = \"import './a.js'\";",
    ] {
        assert_eq!(module(code).with("a.js", BROKEN).checked_files(), ["index.html"], "{code}");
    }
}

#[test]
fn an_import_starts_at_its_own_file_and_cycles_end() {
    let project = page("<script type=module src=js/main.js></script>")
        .with("js/main.js", "import './lib/b.js'; import './main.js';")
        .with("js/lib/b.js", "import '../main.js'; import '../../c.js'; import './gone.js';")
        .with("c.js", BROKEN);
    let result = project.check().validation.result;
    assert_eq!(result.checked_files, ["c.js", "index.html", "js/lib/b.js", "js/main.js"]);
    assert_eq!(project.broken_files(), ["c.js", "js/lib/b.js"]);
    assert_eq!(result.not_inspected[0].src, "./gone.js");
}

#[test]
fn an_inline_import_obeys_the_base() {
    let project = page("<base href=lib/><script type=module>import './a.js'</script>");
    assert_eq!(project.with("lib/a.js", BROKEN).with("a.js", "").broken_files(), ["lib/a.js"]);
}

#[test]
fn the_import_map_decides_which_file_is_meant() {
    for (map, specifier) in [
        (r#"{"imports":{"app":"./lib/a.js"}}"#, "app"),
        (r#"{"imports":{"app/":"./other/","app/x/":"/lib/"}}"#, "app/x/a.js"),
        (r#"{"imports":{"/a.js":"./lib/a.js"}}"#, "./a.js"),
        (r#"{"imports":{"https://example.test/":"./lib/"}}"#, "https://example.test/a.js"),
        (r#"{"imports":{"app":"./a.js"},"scopes":{"./":{"app":"./lib/a.js"}}}"#, "app"),
    ] {
        let project = with_map(map, &format!("import '{specifier}';")).with("a.js", "");
        assert_eq!(project.with("lib/a.js", BROKEN).broken_files(), ["lib/a.js"], "{map}");
    }
    let remote =
        with_map(r#"{"imports":{"./a.js":"https://example.test/a.js"}}"#, "import './a.js';");
    assert_eq!(remote.with("a.js", BROKEN).status(), CheckStatus::Pass);
}

#[test]
fn a_scope_applies_only_to_the_modules_inside_it() {
    let map = r#"{"imports":{"dep":"./new.js"},"scopes":{"./legacy/":{"dep":"./old.js"}}}"#;
    let files = |code| {
        let project = with_map(map, code).with("legacy/a.js", "import 'dep';");
        project.with("new.js", "").with("old.js", "").checked_files()
    };
    assert_eq!(files("import 'dep';"), ["index.html", "new.js"]);
    assert_eq!(files("import './legacy/a.js';"), ["index.html", "legacy/a.js", "old.js"]);
}

#[test]
fn a_repair_is_verified_against_the_imports_that_it_brings_to_light() {
    let outcome = |imported: &str| {
        let project = module("import './a.js';").with("a.js", "import './b.js';\nlet a = 'x\";\n");
        project.with("b.js", imported).preview().outcome().clone()
    };
    assert!(matches!(outcome(""), Outcome::Fixable(repair) if repair.file == "a.js"));
    assert_eq!(outcome(BROKEN), Outcome::Blocked(Obstacle::MultipleFiles));
}

#[test]
fn imports_count_against_the_limit_on_files() {
    let chain = |length: usize| {
        let link = |project: Project, n| {
            project.with(&format!("{n}.js"), format!("import './{}.js';", n + 1))
        };
        let start = module("import './0.js';");
        let chain = (0..length - 1).fold(start, link).with(&format!("{}.js", length - 1), "");
        chain.check().validation.result
    };
    assert_eq!(chain(999).status, CheckStatus::Pass);
    let past = chain(1100);
    assert_eq!((past.reason, past.diagnostics.len()), (Some(CheckReason::LimitExceeded), 1));
}

#[test]
fn an_address_from_the_root_starts_at_the_folder_that_is_published() {
    let loaded = |entry, files: &[&str]| {
        let project = Project::of(&[(entry, "<script src=/app.js></script>")]);
        let project = files.iter().fold(project, |project, name| project.with(name, " "));
        project.checked_files().into_iter().find(|name| name.ends_with(".js"))
    };
    let some = |name: &str| Some(name.to_owned());
    assert_eq!(loaded("public/index.html", &["app.js", "public/app.js"]), some("public/app.js"));
    assert_eq!(loaded("blog/index.html", &["app.js", "index.html", "blog/app.js"]), some("app.js"));
    assert_eq!(loaded("site/blog/post.html", &["site/app.js"]), some("site/app.js"));
    assert_eq!(loaded("web/index.html", &["app.js", "web/package.json"]), None);
}

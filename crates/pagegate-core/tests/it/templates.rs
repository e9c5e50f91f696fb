//! A server's template is skipped, and a page that only looks like one is not.

use pagegate_contract::{CheckReason, CheckStatus};
use pagegate_core::{Outcome, SkipReason};

use crate::{Project, file, page};

const FIXABLE: &str = "<script>\nconst state = 'ready\";\n</script>";

fn is_skipped(project: Project) -> bool {
    *project.preview().outcome() == Outcome::Skipped(SkipReason::Template)
}

#[test]
fn a_servers_tag_in_the_markup_makes_a_template() {
    for markup in [
        "{% extends \"base.html\" %}",
        "<ul>\n  {%- for item in items %}<li>{% endfor %}</ul>",
        "<a href=\"{{ url_for('home') }}\">Home</a>",
        "<p>{{ body | safe }}</p>",
        "<h1>{{ .Title }}</h1>",
        "{{ template \"head\" . }}",
        "<div>{{#each items}}<b>{{this}}</b>{{/each}}</div>",
        "<p><%= name %></p>",
        "<!DOCTYPE html>{% load static %}",
        "<input <?php if ($on): ?>checked<?php endif ?>>",
        "@model Shop.Cart\n<p>Cart</p>",
        "<p>@Html.Raw(Model.Body)</p>",
        "---\nlayout: post\n---\n<p>By {{ page.author }}</p>",
    ] {
        assert!(is_skipped(page(&format!("{markup}\n{FIXABLE}"))), "{markup}");
    }
}

#[test]
fn so_does_one_in_which_a_script_stops() {
    for code in [
        "fetch('{% url 'save' %}');",
        "const rows = {{ rows|tojson }};",
        "const rows = {{ rows }};\n{% if debug %}log(rows);{% endif %}",
        "const name = '<?= $row['name'] ?>';",
        "const items = <%- JSON.stringify(items) %>;",
        "const title = \"@ViewData[\"Title\"]\";",
    ] {
        assert!(is_skipped(file("index.html", code)), "{code}");
    }
    assert!(is_skipped(page(
        "<title>{{ title }}</title><script>const rows = {{ rows }};</script>"
    )));
}

#[test]
fn a_mention_of_a_tag_or_a_browsers_own_template_makes_none() {
    for markup in [
        "<pre>\n{% for x in xs %}\n</pre>",
        "<div class=\"code-block\"><div>\n{% if a %}</div>\n{% endif %}</div>",
        "<p>A loop starts with {% for x in xs %} and ends later.</p>",
        "<!--\n<%= old %>\n-->",
        "<input placeholder=\"{% if %}\">",
        "<script type=\"text/template\">\n<%= name %>\n{{#if a}}\n</script>",
        "<div id=\"app\">{{ start }} to {{ end }}, {{ price | currency }}, {{ range + 1 }}</div>",
        "<script>const help = '{% if a %}' + `<?php ${code} ?>`, marks = ['<%', '%>'];</script>",
        "<script src=//cdn.example/babel.js></script><script type=\"text/babel\">const a = <b style={{ ...c }} />;</script>",
        "<?xml version=\"1.0\"?><p>@Model</p>",
    ] {
        let report = page(&format!("{markup}\n{FIXABLE}")).with_globals(&["code"]).preview();
        assert!(
            matches!(report.outcome(), Outcome::Fixable(_)),
            "{markup}: {:?}",
            report.outcome()
        );
    }
}

#[test]
fn a_placeholder_is_a_fault_unless_the_page_lies_among_templates() {
    let html = "<title>{{TITLE}}</title><script>const rows = {{DATA}};</script>";
    let report = page(html).preview();
    assert_eq!((&*report.diagnostics()[0].code, report.repair()), ("JS_TEMPLATE_SYNTAX", None));
    for name in
        ["app/Templates/admin/list.html", "_layouts/a.html", "report_template.html", "a.tpl.html"]
    {
        assert!(is_skipped(Project::of(&[(name, html)])), "{name}");
    }
    assert!(!is_skipped(Project::of(&[
        ("templates/app/a.html", html),
        ("templates/app/package.json", "")
    ])));
}

#[test]
fn among_templates_a_page_without_a_servers_tags_is_still_a_page() {
    let at_templates = |html: &str| is_skipped(Project::of(&[("templates/index.html", html)]));
    assert!(!at_templates(FIXABLE));
    assert!(!at_templates(&format!(
        "<p>{{{{ count }}}}</p><script>Vue.createApp()</script>{FIXABLE}"
    )));
    assert!(at_templates(""));
}

#[test]
fn a_script_file_that_a_server_fills_in_is_not_inspected() {
    let check = |name, code| {
        page(&format!("<script src={name}></script>")).with(name, code).preview().validation.result
    };
    for (name, code) in [
        ("config.php", "<?php echo 'let a;';"),
        ("a.js", "---\n---\nlet a;"),
        ("views/a.js", "let a = {{ a }};"),
    ] {
        let result = check(name, code);
        let reason = result.not_inspected.first().map(|it| it.reason);
        assert_eq!(
            (result.status, reason),
            (CheckStatus::Pass, Some(CheckReason::Template)),
            "{name}"
        );
    }
    assert_eq!(check("views/a.js", "let a = '{{ a }}', b = ;").status, CheckStatus::Repairable);
    assert!(is_skipped(file("a.js", "let a = <%= a %>;")));
}

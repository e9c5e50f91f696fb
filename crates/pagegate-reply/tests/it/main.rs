//! `PAGE` in a reply stands for a whole page, with its last line end.

use pagegate_reply::extract;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const PAGE: &str = "<!DOCTYPE html>\n<html>\n<body><p>Hi</p></body>\n</html>\n";
const OTHER: &str = "<!DOCTYPE html>\n<html>\n<body><p>Draft</p></body>\n</html>\n";
const LOADS: &str =
    "<html>\n<link href=\"style.css\">\n<script src=\"app.js\"></script>\n</html>\n";

fn filled(reply: &str) -> String {
    reply.replace("PAGE", PAGE).replace("OTHER", OTHER).replace("LOADS", LOADS)
}

#[track_caller]
fn page_of(reply: &str) -> String {
    let found = extract(reply).unwrap_or_else(|fault| panic!("{}:\n{reply}", fault.message));
    found.files[&found.entry].to_string()
}

#[track_caller]
fn files_of(reply: &str) -> Vec<(String, String)> {
    let reply = filled(reply);
    let found = extract(&reply).unwrap_or_else(|fault| panic!("{}:\n{reply}", fault.message));
    let others = found.files.iter().filter(|(name, _)| **name != found.entry);
    others.map(|(name, text)| (name.clone(), text.trim().to_owned())).collect()
}

#[test]
fn the_page_is_found_whatever_stands_around_it() {
    for reply in [
        "PAGE",
        "Sure!\n\nPAGE\nThat ends with `</html>`. Enjoy.",
        "```html\nPAGE```",
        "Here:\n\n```HTML\nPAGE```\n\nIt uses `<script>` and ```html fences```.",
        "```\nPAGE```\n",
        "````html\nPAGE````",
        "~~~html\nPAGE~~~",
        "Here it is: ```html\nPAGE```",
        "```htmlPAGE```",
        "```html\nPAGE",
        "```\n```html\nPAGE```",
        "```markdown\nHere:\n```html\nPAGE```\n```",
        "```html\nPAGE```\nOnce more:\n```html\nPAGE```",
        "```html\nPAGE```\nEmbed it:\n```html\n<iframe src=index.html></iframe>\n```",
        "```sh\nnpx serve\n```\n```html\nPAGE```\nIn p5.js:\n```js\nnoLoop();\n```",
        "<think>\n```html\nOTHER```\n</think>\n```html\nPAGE```",
        "<think>I open a fence:\n```html\n<p>\n</think>\n\nPAGE",
        "A draft:\n```html\nOTHER\n</think>\n```html\nPAGE```",
        "[THINK]OTHER[/THINK]```html\nPAGE```",
        "<|channel|>analysis<|message|>OTHER<|channel|>final<|message|>```html\nPAGE```",
        "<details type=\"reasoning\">\nOTHER</details>\n```html\nPAGE```",
        "Thinking...\nOTHER...done thinking.\n\nPAGE",
        "```html\nPAGE```\nIt hides all up to </think> in an answer.",
        "<think>Hm.</think>\n```html\nPAGE```\n</think>",
        "I will not use <think> tags.\n```html\nPAGE```",
        "<artifact title=\"Hello\">\nPAGE</artifact>",
        "<file path=\"index.html\">\nPAGE</file>",
    ] {
        let reply = filled(reply);
        assert_eq!(page_of(&reply).trim_end(), PAGE.trim_end(), "{reply}");
        let windows = |text: &str| text.replace('\n', "\r\n");
        assert_eq!(page_of(&windows(&reply)).trim_end(), windows(PAGE).trim_end(), "{reply}");
    }
}

#[test]
fn a_page_keeps_the_fences_and_tags_that_it_shows() {
    for inner in [
        "<script>/*\n```js\nlet a;\n```\n*/</script>",
        "<script>const parts = text.split('```');\nconst end = '</think>';</script>",
        "<textarea>\n```html\nOTHER```\n</textarea>",
        "<pre>\n```\n</pre>",
        "<!--\n```\n-->",
        "<div>\n```js\nlet a;\n```\n</div>",
        "<div>\n```\nplain\n```\n</div>",
        "<script>w.document.write('<html></html>');</script>",
        "<script>w.write('<html><script></script>\n</html>\n');</script>",
    ] {
        let page = filled(&format!("<!doctype html>\n<html>\n{inner}\n</html>\n"));
        assert_eq!(page_of(&format!("So:\n```html\n{page}```\nRun:\n```sh\nls\n```\n")), page);
        assert_eq!(page_of(&page), page);
    }
}

#[test]
fn a_page_that_is_not_whole_is_given_as_it_is() {
    let cut = "<!doctype html>\n<html>\n<script>\nfunction draw() {";
    assert_eq!(page_of(&format!("Here:\n```html\n{cut}")), cut);
    assert_eq!(page_of(&format!("Here: {cut}")), cut);
    let later = "Then:\n```html\n<script>go()</script>\n```";
    assert_eq!(page_of(&format!("```html\n{cut}\n```\n{later}")), format!("{cut}\n"));
    assert_eq!(page_of("<div>Hi</div>\n"), "<div>Hi</div>\n");
    let after = format!("{PAGE}<script>go()</script>");
    assert_eq!(page_of(&format!("{after}\nDone.")), after);
    assert_eq!(page_of("1. So:\n   ```html\n   <p>\n     Hi\n   ```"), "<p>\n  Hi\n");
    assert_eq!(page_of("```html\n<html></html>```"), "<html></html>");
}

#[test]
fn files_are_named_in_each_way_that_models_have() {
    let both = [("app.js", "go();"), ("style.css", "p {}")].map(|(a, b)| (a.into(), b.into()));
    for form in [
        "### NAME\n```LANGUAGE\nCODE\n```",
        "**NAME**\n\n```LANGUAGE\nCODE\n```",
        "2. The next file (`NAME`):\n```\nCODE\n```",
        "## NAME\nThis does the rest.\n```LANGUAGE\nCODE\n```",
        "Now put this in NAME.\n```LANGUAGE\nCODE\n```",
        "保存为NAME文件：\n```LANGUAGE\nCODE\n```",
        "```LANGUAGE title=\"NAME\"\nCODE\n```",
        "```LANGUAGE:NAME\nCODE\n```",
        "```NAME\nCODE\n```",
        "```LANGUAGE\nCODE\n```",
        "<action type=\"file\" filePath=\"NAME\">\nCODE\n</action>",
        "<action filePath=\"NAME\">CODE</action>",
        "<write>\n<path>NAME</path>\n<content>\nCODE\n</content>\n</write>",
        "<parameter name=\"file_path\">NAME</parameter>\n<parameter name=\"content\">CODE</parameter>",
        "<file name=\"NAME\">\n```LANGUAGE\nCODE\n```\n</file>",
    ] {
        let block = |name, language, code| {
            form.replace("NAME", name).replace("LANGUAGE", language).replace("CODE", code)
        };
        let blocks = [
            block("index.html", "html", "LOADS"),
            block("style.css", "css", "p {}"),
            block("app.js", "javascript", "go();"),
        ];
        assert_eq!(files_of(&blocks.join("\n\n")), both, "{form}");
    }
    let commented = files_of("```html\nLOADS```\n```js\n// lib/more.js\n```");
    assert_eq!(commented, [("lib/more.js".into(), "// lib/more.js".into())]);
    let sketch = files_of("```html\nLOADS```\n### Three.js code\n```js\n// p5.js sketch\n```");
    assert_eq!(sketch, [("app.js".into(), "// p5.js sketch".into())]);
    let site = "`about.html`\n```html\nOTHER```\n`index.html`\n```html\nPAGE```";
    assert_eq!(files_of(site), [("about.html".into(), OTHER.trim().into())]);
}

#[test]
fn a_quotation_or_a_suggestion_does_not_take_a_files_place() {
    let code = "let count = 0;\nonclick = () => show(++count);";
    for (title, remark, snippet) in [
        ("### app.js", "Optional: add this to `app.js`:", "show(0);"),
        ("### JavaScript", "To start at ten, change this in `app.js`:", "let count = 10;"),
        ("### JavaScript", "The handler is:", "onclick = () => show(++count);"),
    ] {
        let reply = format!(
            "```html\nLOADS```\n{title}\n```js\n{code}\n```\n{remark}\n```js\n{snippet}\n```"
        );
        assert_eq!(files_of(&reply), [("app.js".into(), code.into())], "{reply}");
    }
}

#[test]
fn a_file_is_where_the_page_looks_for_it_even_in_the_pages_own_block() {
    let in_a_folder =
        "```html\n<script src=\"js/app.js\"></script>\n```\n### app.js\n```js\ngo();\n```";
    assert_eq!(files_of(in_a_folder), [("js/app.js".into(), "go();".into())]);
    let one_block = "```html\nLOADS\n/* style.css */\np {}\n// app.js\ngo();\n```";
    assert_eq!(page_of(&filled(one_block)).trim(), LOADS.trim());
    assert_eq!(files_of(one_block)[0], ("app.js".into(), "// app.js\ngo();".into()));
}

#[test]
fn a_skeleton_gives_way_to_the_listing_that_completes_it() {
    let page = |body| format!("<html>\n<p id=\"a\">Hi</p>\n{body}\n</html>\n");
    let reply =
        |first, second| format!("```html\n{}```\nThen:\n```html\n{}```", page(first), page(second));
    let code = "<script>\ngo();\n</script>";
    for skeleton in
        ["<!-- to do -->", "<script>\n// to do\n</script>", "<script src=\"a.js\"></script>"]
    {
        assert_eq!(page_of(&reply(skeleton, code)), page(code));
    }
    for (first, second) in [
        (code, ""),
        ("", "<p>More</p>"),
        ("<p>Other</p>", code),
        (code, "<script>\ngo();\nstop();\n</script>"),
    ] {
        assert!(extract(&reply(first, second)).is_err(), "{first} and {second}");
    }
}

#[test]
fn no_name_leads_out_of_the_project_or_to_a_file_that_pages_do_not_use() {
    for name in
        ["../app.js", "a/../../app.js", ".git/hooks/a.js", "pagegate.toml", "//host/a.js", "run.sh"]
    {
        assert_eq!(
            files_of(&format!("```html\nPAGE```\n```text title=\"{name}\"\ngo();\n```")),
            [],
            "{name}"
        );
    }
}

#[test]
fn a_reply_without_one_page_is_refused_with_its_cause() {
    let inert = "```html\n<html><button id=\"go\"></button></html>\n```";
    for (reply, cause) in [
        ("", "it is empty"),
        ("I'm sorry, but I can't help with that.", "only prose"),
        ("Start with <!DOCTYPE html> and an <html> element.", "only prose"),
        ("<think>\n```html\nPAGE```", "ends in its reasoning"),
        ("<think>PAGE</think>\n", "nothing follows its reasoning"),
        ("{\"html\": \"<!doctype html>\\n<html></html>\"}", "inside JSON"),
        ("```python\nprint('<html>')\n```", "none of its code is HTML"),
        ("```html\nPAGE```\nOr:\n```html\nOTHER```", "several pages"),
        ("PAGE\nOr:\nOTHER", "several pages"),
        ("```html\nPAGE```html\nOTHER", "several pages"),
        ("```html\n<html>\n<p>\n```\nAnd on:\n```html\n</p>\n</html>\n```", "in pieces"),
        ("`a.html`\n```html\nPAGE```\n`b.html`\n```html\nOTHER```", "none is index.html"),
        ("```html\nPAGE```\n`better.html`\n```html\nOTHER```", "several pages"),
        ("```html\nLOADS```\n```js:app.js\na()\n```\n```js:app.js\nb()\n```", "pieces of app.js"),
        (
            &format!("{inert}\n```js\ndocument.querySelector('#go').click();\n```"),
            "does not load it",
        ),
    ] {
        let fault = extract(&filled(reply)).expect_err(reply);
        assert!(fault.message.contains(cause), "{reply}: {}", fault.message);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_reply_gives_its_own_text_or_a_place_in_it(parts in prop::collection::vec(prop::sample::select(&[
        "```", "```html", "```js", "~~~", "````", "\n", "\n", "\n", "\r\n", " ", "é", "<!doctype html>", "<html>", "</html>",
        "<script>", "</script>", "<!--", "-->", "<think>", "</think>", "<file path=\"a.js\">", "</file>", "`a.js`", "// a.js", "<path>a.js</path>", "<p>", "`",
    ][..]), 0..24)) {
        let reply = parts.concat();
        match extract(&reply) {
            Ok(found) => {
                prop_assert!(found.files.contains_key(&found.entry));
                let mut lines = found.files.values().flat_map(|text| text.lines());
                prop_assert!(lines.all(|line| reply.contains(line)));
            }
            Err(fault) => prop_assert!(reply.get(fault.span).is_some()),
        }
    }
}

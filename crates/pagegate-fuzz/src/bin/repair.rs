//! Random bytes seldom get past the parser to a fault that the judge can work on. This target
//! damages sound pages instead: the rules' own examples, as they are after their repair.

#![no_main]

use std::sync::LazyLock;

/// What a slip may put in.
const PIECES: [&str; 40] = [
    "",
    "'",
    "\"",
    "`",
    "\\",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "${",
    "\n",
    "\r\n",
    "\n  ",
    " ",
    ",",
    ";",
    ":",
    "+",
    "/",
    "//",
    "/*",
    "// ...",
    "<",
    "é",
    "“",
    "’",
    "−",
    "&lt;",
    "&quot;",
    "\\n",
    "\\\\d",
    " or ",
    "var(--a)",
    "const a = 1;",
    "</script>",
    "<\\/script>",
    "<script src=a />",
    "```",
];
/// What a tool may do to a stretch.
const LAYERS: [&[(&str, &str)]; 5] = [
    &[("&", "&amp;"), ("<", "&lt;"), (">", "&gt;")],
    &[("\\", "\\\\"), ("`", "\\`"), ("${", "\\${")],
    &[("\\", "\\\\"), ("\"", "\\\""), ("\n", "\\n")],
    &[("{", "{{"), ("}", "}}")],
    &[("'", "’"), ("\"", "“")],
];

static SOUND: LazyLock<Vec<&str>> =
    LazyLock::new(|| pagegate_repair::rules().flat_map(|doc| doc.repairs).map(|it| it.1).collect());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [one, other, is_jsx, steps @ ..] = bytes else { return };
    let [one, other] = [one, other].map(|&at| SOUND[usize::from(at) % SOUND.len()]);
    let tag = if is_jsx % 8 == 0 { "<script type=text/babel>" } else { "<script>" };
    let mut page = match (one.starts_with('<'), other.starts_with('<')) {
        (false, false) => format!("{tag}\n{one}\n{other}\n</script>"),
        (false, true) => format!("{tag}\n{one}\n</script>\n{other}"),
        (true, _) => one.to_owned(),
    };
    for &[place, length, choice] in steps.as_chunks().0.iter().take(8) {
        let start = page.floor_char_boundary(usize::from(place) * page.len() / 255);
        let stretch = start..page.ceil_char_boundary(start + usize::from(length % 64));
        let old = &page[stretch.clone()];
        let new = match usize::from(choice) {
            at @ ..200 => {
                PIECES[at % PIECES.len()].to_owned() + if length < 128 { old } else { "" }
            }
            200..216 => old.repeat(2),
            at => LAYERS[at % LAYERS.len()]
                .iter()
                .fold(old.to_owned(), |text, (from, to)| text.replace(from, to)),
        };
        page.replace_range(stretch, &new);
    }
    pagegate_fuzz::check_invariants("index.html", page.as_bytes());
});

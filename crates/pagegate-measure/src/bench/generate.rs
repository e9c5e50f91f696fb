//! Working pages of several kinds, from a seed. No page is stored, so none can be tuned to.

use fastrand::Rng;

const WORDS: &[&str] = &[
    "order", "price", "basket", "customer", "invoice", "stock", "route", "score", "level", "theme",
    "filter", "report", "ticket", "street", "parcel", "season",
];

const BABEL_TAGS: &str = "<script src=\"https://unpkg.com/react@18/umd/react.production.min.js\"></script>\n\
    <script src=\"https://unpkg.com/@babel/standalone@7/babel.min.js\"></script>\n<script type=\"text/babel\">\n";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    App,
    Markup,
    Minified,
    SmallScripts,
    Handlers,
    Jsx,
}

impl Kind {
    pub(super) const ALL: [Self; 6] =
        [Self::App, Self::Markup, Self::Minified, Self::SmallScripts, Self::Handlers, Self::Jsx];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::App => "one long script",
            Self::Markup => "markup-heavy",
            Self::Minified => "minified",
            Self::SmallScripts => "many small scripts",
            Self::Handlers => "many handlers",
            Self::Jsx => "JSX",
        }
    }
}

/// A page of at least `bytes`. Its last script ends with `STATUS = 'ready';`.
pub(super) fn page(kind: Kind, bytes: usize, seed: u64) -> String {
    let mut writer = Writer { random: Rng::with_seed(seed), names: 0 };
    let (open, close) = match kind {
        Kind::App | Kind::Minified => ("<script>\n", ""),
        Kind::Jsx => (BABEL_TAGS, ""),
        Kind::Markup | Kind::SmallScripts => ("", "<script>\n"),
        Kind::Handlers => {
            ("", "<script>\nconst state = {}, select = () => {}, update = () => {};\n")
        }
    };
    let mut page = format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<title>{}</title>\n\
         <style>\nbody {{ margin: 0; font: 16px system-ui; }}\n</style>\n</head>\n<body>\n{open}",
        writer.word()
    );
    while page.len() < bytes {
        page += &match kind {
            Kind::App => writer.code(),
            Kind::Markup => writer.card(),
            Kind::Minified => writer.minified(),
            Kind::SmallScripts => format!("<div></div>\n<script>\n{}</script>\n", writer.code()),
            Kind::Handlers => writer.buttons(),
            Kind::Jsx => writer.component(),
        };
    }
    page + close + "const STATUS = 'ready';\n</script>\n</body>\n</html>\n"
}

/// The files of a page that imports so many modules, and the same code as one page.
pub(super) fn project(modules: usize, bytes_each: usize) -> (Vec<(String, String)>, String) {
    let in_page = |code: &str| {
        format!("<!doctype html>\n<body>\n<script type=\"module\">\n{code}</script>\n</body>\n")
    };
    let (mut files, mut imports, mut joined) = (Vec::new(), String::new(), String::new());
    for index in 0..modules {
        let code = script(bytes_each, index as u64);
        imports += &format!("import {{ part{index} }} from './src/part{index}.js';\n");
        joined += &format!("{{\n{code}}}\n");
        files.push((
            format!("src/part{index}.js"),
            format!("{code}export const part{index} = 1;\n"),
        ));
    }
    files.push(("index.html".to_owned(), in_page(&imports)));
    (files, in_page(&joined))
}

pub(super) fn script(bytes: usize, seed: u64) -> String {
    let (mut writer, mut code) = (Writer { random: Rng::with_seed(seed), names: 0 }, String::new());
    while code.len() < bytes {
        code += &writer.code();
    }
    code
}

/// The page with a mismatched quote in its last statement.
pub(super) fn with_fault(page: &str) -> String {
    page.replace("STATUS = 'ready';", "STATUS = 'ready\";")
}

struct Writer {
    random: Rng,
    names: usize,
}

impl Writer {
    fn word(&mut self) -> &'static str {
        WORDS[self.random.usize(..WORDS.len())]
    }

    /// A new top-level name, two words and a number.
    fn parts(&mut self) -> (String, &'static str, &'static str, u32) {
        self.names += 1;
        let name = format!("{}{}", self.word(), self.names);
        (name, self.word(), self.word(), self.random.u32(2..999))
    }

    fn code(&mut self) -> String {
        let (name, a, b, n) = self.parts();
        match self.random.u8(..4) {
            0 => format!(
                "// Sums each {a} by its {b}.\nfunction {name}(items, limit = {n}) {{\n  \
                 let total = 0;\n  for (const item of items) {{\n    \
                 if (item.{a} > limit && !item.hidden) {{\n      \
                 total += item.{a} * (item.{b} ?? 1);\n    }}\n  }}\n  return total;\n}}\n\n"
            ),
            1 => format!(
                "const {name} = (rows) => rows\n  .filter((row) => /^[a-z]+-\\d+$/i.test(row.id))\n  \
                 .map(({{ id, label }}) => `<li class=\"{a}\" data-id=\"${{id}}\">${{label}}</li>`)\n  \
                 .join('');\n\n"
            ),
            2 => format!(
                "class {name} {{\n  #{a} = new Map();\n\n  async load(id) {{\n    try {{\n      \
                 const response = await fetch('/api/{b}/' + id);\n      \
                 this.#{a}.set(id, await response.json());\n    }} catch (error) {{\n      \
                 console.error('No {b} for', id, error);\n    }}\n  }}\n}}\n\n"
            ),
            _ => format!(
                "const {name} = [\n  {{ id: {n}, title: 'The {a} of a {b}', tags: ['{a}', 'né'] }},\n  \
                 {{ id: {n}0, title: 'Every {b}', ratio: 0.{n}, open: false }},\n];\n\n"
            ),
        }
    }

    fn minified(&mut self) -> String {
        let (name, a, b, n) = self.parts();
        format!(
            "function {name}(e,t,n){{for(var r=0,o=e.length;r<o;r++)if(void 0!==e[r].{a}&&!t(e[r],r))\
             return n?n.{b}({n},r):!1;return e.map(e=>({{k:e.i|{n},v:\"{a}\"+e.j}})),!0}}"
        )
    }

    fn card(&mut self) -> String {
        let (name, a, b, n) = self.parts();
        format!(
            "<article class=\"card card--{a}\" id=\"{name}\">\n  <h2><a href=\"/{a}/{n}\">{a} &amp; \
             {b}</a></h2>\n  <p>The {a} of this {b} costs <strong>€{n}</strong> — for now.</p>\n  \
             <svg viewBox=\"0 0 24 24\"><path d=\"M4 12h16M12 4v{n}\"/></svg>\n  \
             <table><tr><th>{a}</th><td>{n}</td></tr></table>\n</article>\n"
        )
    }

    fn buttons(&mut self) -> String {
        let (name, a, b, n) = self.parts();
        format!(
            "<button class=\"{a}\" onclick=\"select('{name}', {n}); return false\">{a}</button>\n\
             <input oninput=\"if (this.value &amp;&amp; state.{b}) update('{name}', this.value)\">\n"
        )
    }

    fn component(&mut self) -> String {
        let (name, a, b, n) = self.parts();
        format!(
            "function View_{name}({{ items, onPick }}) {{\n  \
             const [open, setOpen] = React.useState(false);\n  return (\n    \
             <section className=\"{a}\" onClick={{() => setOpen(!open)}}>\n      \
             <h2>The {b} of {{items.length}}</h2>\n      \
             {{open && items.slice(0, {n}).map((item) => (\n        \
             <li key={{item.id}} onClick={{() => onPick(item)}}>{{item.{a}}}</li>\n      ))}}\n    \
             </section>\n  );\n}}\n\n"
        )
    }
}

#[cfg(test)]
mod tests {
    use pagegate_gate::{Candidate, Gate};

    use super::*;

    #[test]
    fn every_kind_works_until_it_is_given_its_fault() {
        for kind in Kind::ALL {
            let working = page(kind, 5_000, 1);
            let passes = |page: &str| {
                Gate::default().check(&Candidate::in_memory("a.html", page)).is_deliverable()
            };
            assert!(passes(&working) && !passes(&with_fault(&working)), "{kind:?}");
            assert_eq!(working, page(kind, 5_000, 1));
        }
    }
}

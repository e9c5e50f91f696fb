//! Projects in which a bundler reads the page before any browser does.

use std::path::{Path, PathBuf};

use pagegate_syntax::{Grammar, SourceFile};

use crate::Files;

/// The bundlers and development servers that take a page as their entry, as `package.json` names
/// them. Vite and Parcel stand apart.
const OTHER_BUNDLERS: [&str; 8] =
    ["bun", "farmfe", "rsbuild", "rspack", "snowpack", "wds", "webpack", "wmr"];

/// What a Vite config may import without changing how `.js` is read.
const INERT_IN_VITE: [&str; 8] = [
    "vite",
    "vitest/config",
    "@vitejs/plugin-react",
    "@vitejs/plugin-vue",
    "@tailwindcss/vite",
    "path",
    "url",
    "fs",
];

/// In the order in which Vite tries them.
const EXTENSIONS: [&str; 6] = ["mjs", "js", "mts", "ts", "jsx", "tsx"];
const MOST_CONFIG_BYTES: u64 = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bundler {
    /// With no plugin or option that could let `.js` hold JSX.
    StockVite,
    /// It compiles classic scripts too.
    Parcel,
    Other,
}

impl Bundler {
    /// The bundler of the project whose top is `folder`, if that is a bundler's.
    pub(crate) fn of(files: &dyn Files, folder: &Path) -> Option<Self> {
        let manifest = read(files, folder, "package.json");
        let manifest = manifest.as_ref().map_or("", |file| file.text().as_str());
        let words: Vec<_> = manifest.split(|it: char| !it.is_ascii_alphanumeric()).collect();
        let mut names = ["js", "ts", "mjs", "mts", "cjs", "cts"].into_iter();
        let config = names.find_map(|it| read(files, folder, &format!("vite.config.{it}")));
        let is_vite = config.is_some() || words.contains(&"vite");
        if words.contains(&"parcel") && !is_vite {
            Some(Self::Parcel)
        } else if OTHER_BUNDLERS.iter().any(|name| words.contains(name)) {
            Some(Self::Other)
        } else if is_vite {
            // Without a config here, one may lie elsewhere, unless Vite is simply called.
            let is_stock = match &config {
                Some(config) => is_stock(config.text().as_str()),
                None => !manifest.contains("--config") && !manifest.contains(" -c "),
            };
            Some(if is_stock { Self::StockVite } else { Self::Other })
        } else {
            None
        }
    }

    /// The grammar by which it reads the file `name`; `None` for an asset, or for a language that
    /// a plugin compiles.
    pub(crate) fn grammar_of(self, name: &str) -> Option<Grammar> {
        Some(match Grammar::of_file(name)? {
            Grammar::AnyJavaScript | Grammar::Module => self.javascript(),
            grammar => grammar,
        })
    }

    pub(crate) fn javascript(self) -> Grammar {
        if self == Self::StockVite { Grammar::BundledJavaScript } else { Grammar::AnyJavaScript }
    }
}

/// The files that an import of `path` may mean to a compiler, the likeliest first.
pub(crate) fn spellings(path: &Path) -> impl Iterator<Item = PathBuf> {
    // TypeScript names a module by the extension that it will have once it is compiled.
    let sources: &[&str] = match path.extension().and_then(|it| it.to_str()) {
        Some("js") => &["ts", "tsx"],
        Some("jsx") => &["tsx"],
        Some("mjs") => &["mts"],
        Some("cjs") => &["cts"],
        _ => &[],
    };
    let sources = sources.iter().map(|it| path.with_extension(it));
    let extended = EXTENSIONS.iter().map(|it| path.with_added_extension(it));
    let indexes = EXTENSIONS.iter().map(|it| path.join("index").with_extension(it));
    [path.to_owned()].into_iter().chain(sources).chain(extended).chain(indexes)
}

fn is_stock(config: &str) -> bool {
    let sets_a_transform = ["jsx", "babel", "transform", "require(", "import("]
        .iter()
        .any(|it| config.to_ascii_lowercase().contains(it));
    let mut imported = config
        .split("from")
        .skip(1)
        .filter_map(|rest| rest.trim_start().strip_prefix(['\'', '"'])?.split(['\'', '"']).next());
    !sets_a_transform && imported.all(|it| it.starts_with("node:") || INERT_IN_VITE.contains(&it))
}

pub(crate) fn read(files: &dyn Files, folder: &Path, name: &str) -> Option<SourceFile> {
    let bytes = files.read(&files.find(&folder.join(name)).ok()?, MOST_CONFIG_BYTES).ok()?;
    Some(SourceFile::code(name, bytes, None))
}

/// The rules by which a script is judged.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Grammar {
    Classic,
    Module,
    /// An event-handler attribute: the body of a function.
    Handler,
    /// What Babel takes in a `text/babel` script or a `.jsx` file.
    Jsx,
    TypeScript,
    Tsx,
    /// A `.d.ts` file.
    TypeDeclarations,
    ImportMap,
    CommonJs,
    /// A `.js` file that no tag loads: a script, a module, CommonJS or JSX.
    AnyJavaScript,
    /// The same without JSX, which is how Vite reads a `.js` file.
    BundledJavaScript,
}

impl Grammar {
    /// The grammar of a code file that no tag loads.
    pub fn of_file(name: &str) -> Option<Self> {
        let is_declaration = name.rsplit_once('.').is_some_and(|(stem, _)| extension(stem) == "d");
        Some(match extension(name).as_str() {
            "js" => Self::AnyJavaScript,
            "mjs" => Self::Module,
            "cjs" => Self::CommonJs,
            "jsx" => Self::Jsx,
            "ts" | "mts" | "cts" if is_declaration => Self::TypeDeclarations,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" => Self::Tsx,
            _ => return None,
        })
    }

    /// Whether a browser gets code of this grammar as it stands, with nothing to compile it.
    pub fn is_native(self) -> bool {
        matches!(self, Self::Classic | Self::Module | Self::Handler | Self::ImportMap)
    }

    pub fn has_jsx(self) -> bool {
        matches!(self, Self::Jsx | Self::Tsx | Self::AnyJavaScript)
    }

    pub fn has_types(self) -> bool {
        matches!(self, Self::TypeScript | Self::Tsx | Self::TypeDeclarations)
    }
}

/// The extension of a path, in lower case.
pub(crate) fn extension(name: &str) -> String {
    name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default()
}

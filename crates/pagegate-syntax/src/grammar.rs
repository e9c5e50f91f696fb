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
}

impl Grammar {
    /// The grammar of a code file that no tag loads.
    pub fn of_file(name: &str) -> Option<Self> {
        Some(match extension(name).as_str() {
            "js" => Self::AnyJavaScript,
            "mjs" => Self::Module,
            "cjs" => Self::CommonJs,
            "jsx" => Self::Jsx,
            "ts" if name.to_ascii_lowercase().ends_with(".d.ts") => Self::TypeDeclarations,
            "ts" => Self::TypeScript,
            "tsx" => Self::Tsx,
            _ => return None,
        })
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

//! The global scope that a page's classic scripts share.

use pagegate_platform::is_window_property;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::FileScript;
use crate::summary::{Binding, Declaration};

/// Properties of `window` that cannot be redefined.
const UNFORGEABLE: [&str; 7] =
    ["top", "location", "window", "document", "undefined", "NaN", "Infinity"];

/// The names declared so far, each with the script that declared it first.
pub(crate) struct Globals<'a>(FxHashMap<&'a str, (FileScript<'a>, &'a Declaration)>);

/// A declaration that stops its script from running.
pub(crate) struct Clash<'a> {
    pub(crate) declaration: &'a Declaration,
    /// The earlier script and its declaration; `None` where the browser owns the name.
    pub(crate) earlier: Option<(FileScript<'a>, &'a Declaration)>,
}

impl<'a> Clash<'a> {
    pub(crate) fn with_parameter(parameter: &str, declarations: &'a [Declaration]) -> Option<Self> {
        let hides = |it: &&Declaration| it.binding == Binding::Lexical && *it.name == *parameter;
        declarations.iter().find(hides).map(|declaration| Self { declaration, earlier: None })
    }
}

impl<'a> Globals<'a> {
    pub(crate) fn with_capacity(names: usize) -> Self {
        Self(FxHashMap::with_capacity_and_hasher(names, FxBuildHasher))
    }

    /// Adds what a script declares. As in a browser, one that clashes declares nothing.
    pub(crate) fn declare(
        &mut self,
        script: FileScript<'a>,
        declarations: &'a [Declaration],
    ) -> Result<(), Clash<'a>> {
        for declaration in declarations {
            if declaration.binding != Binding::Variable && UNFORGEABLE.contains(&&*declaration.name)
            {
                return Err(Clash { declaration, earlier: None });
            }
            let earlier = self.0.get(&*declaration.name).copied();
            if earlier.is_some_and(|(_, earlier)| {
                earlier.binding == Binding::Lexical
                    || (declaration.binding == Binding::Lexical && !is_the_windows_own(earlier))
            }) {
                return Err(Clash { declaration, earlier });
            }
        }
        for declaration in declarations {
            let known = self.0.entry(&declaration.name).or_insert((script, declaration));
            if known.1.binding == Binding::Variable && declaration.binding != Binding::Variable {
                *known = (script, declaration);
            }
        }
        Ok(())
    }
}

/// `var name` declares nothing new, so a later `let name` may still hide the window's property.
fn is_the_windows_own(declaration: &Declaration) -> bool {
    declaration.binding == Binding::Variable && is_window_property(&declaration.name)
}

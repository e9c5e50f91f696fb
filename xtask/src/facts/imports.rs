//! Follows the static imports between a package's modules.

use std::collections::{BTreeMap, BTreeSet};

use super::outline::Outline;

pub(super) struct ImportGraph<Read> {
    read: Read,
    outlines: BTreeMap<String, Option<Outline>>,
}

impl<Read: Fn(&str) -> Option<String>> ImportGraph<Read> {
    /// `read` gives the source at a path in the package.
    pub(super) fn new(read: Read) -> Self {
        Self { read, outlines: BTreeMap::new() }
    }

    /// The bare specifiers that a module imports, itself or through others. `None` if it is no
    /// module, or if a file that it needs cannot be read.
    pub(super) fn bare_imports(&mut self, path: &str) -> Option<BTreeSet<String>> {
        let Outline::Module { .. } = self.outline(path)? else { return None };
        let mut bare = BTreeSet::new();
        let mut visited = BTreeSet::new();
        let mut pending = vec![path.to_owned()];
        while let Some(path) = pending.pop() {
            if !visited.insert(path.clone()) {
                continue;
            }
            let Outline::Module { specifiers } = self.outline(&path)? else { continue };
            for specifier in specifiers {
                if specifier.starts_with("./") || specifier.starts_with("../") {
                    pending.push(resolve(&path, specifier)?);
                } else if !specifier.starts_with('/') && !specifier.contains(':') {
                    bare.insert(specifier.clone());
                }
            }
        }
        Some(bare)
    }

    fn outline(&mut self, path: &str) -> Option<&Outline> {
        let entry = self.outlines.entry(path.to_owned());
        entry.or_insert_with(|| Outline::of(&(self.read)(path)?)).as_ref()
    }
}

/// `None` if the specifier leaves the package.
fn resolve(importer: &str, specifier: &str) -> Option<String> {
    let mut names: Vec<_> = importer.split('/').collect();
    names.pop();
    for name in specifier.split('/') {
        match name {
            "." => {}
            ".." => _ = names.pop()?,
            _ => names.push(name),
        }
    }
    Some(names.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bare_imports(path: &str) -> Option<Vec<String>> {
        let mut graph = ImportGraph::new(|path: &str| {
            Some(String::from(match path {
                "a/one.js" => {
                    "import '../b/two.js'; import 'https://example.com/x.js'; import '/y'"
                }
                "b/two.js" => "import '../a/one.js'; import './plain.js'; import 'three/tsl'",
                "b/plain.js" => "var x",
                "broken.js" => "import 'three'; import './missing.js'",
                _ => return None,
            }))
        });
        graph.bare_imports(path).map(Vec::from_iter)
    }

    #[test]
    fn bare_imports_are_found_through_relative_ones_even_in_a_cycle() {
        assert_eq!(bare_imports("a/one.js").unwrap(), ["three/tsl"]);
    }

    #[test]
    fn nothing_is_claimed_of_a_script_or_of_a_module_that_lacks_a_file() {
        assert_eq!(bare_imports("b/plain.js"), None);
        assert_eq!(bare_imports("broken.js"), None);
    }
}

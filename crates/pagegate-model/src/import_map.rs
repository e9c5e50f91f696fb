//! A page's import maps, merged, with the rules of the HTML standard for looking a specifier up.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

/// A name or an address in a form in which two spellings of one are equal.
pub(crate) type Key = String;

/// A target is `None` where its entry is invalid, which blocks the specifier.
type Entries = BTreeMap<Key, Option<Key>>;

#[derive(Debug, Clone, Default)]
pub struct ImportMap {
    imports: Entries,
    scopes: BTreeMap<Key, Entries>,
}

impl ImportMap {
    /// Adds a map, whose entries give way to those that are there. `key_of` takes a specifier, and
    /// `scope_of` an address, which may be a bare path.
    pub(crate) fn add(
        &mut self,
        map: &Value,
        key_of: &dyn Fn(&str) -> Key,
        scope_of: &dyn Fn(&str) -> Key,
    ) {
        let add = |entries: &mut Entries, json: Option<&Map<String, Value>>| {
            for (specifier, target) in json.into_iter().flatten() {
                entries.entry(key_of(specifier)).or_insert_with(|| target.as_str().map(key_of));
            }
        };
        add(&mut self.imports, map["imports"].as_object());
        for (scope, json) in map["scopes"].as_object().into_iter().flatten() {
            add(self.scopes.entry(scope_of(scope)).or_default(), json.as_object());
        }
    }

    /// Whether an entry in any scope applies to the bare name `specifier`.
    pub fn may_resolve(&self, specifier: &str) -> bool {
        let mut all = self.scopes.values().chain([&self.imports]);
        all.any(|entries| prefixes(specifier).any(|prefix| entries.contains_key(prefix)))
    }

    pub fn is_empty(&self) -> bool {
        self.imports.is_empty() && self.scopes.is_empty()
    }

    /// What `specifier` stands for in the module `importer`; itself if no entry applies.
    pub(crate) fn look_up(&self, specifier: &str, importer: &str) -> Option<Key> {
        let scopes = prefixes(importer).filter_map(|scope| self.scopes.get(scope));
        for entries in scopes.chain([&self.imports]) {
            let entry = prefixes(specifier).find_map(|prefix| entries.get_key_value(prefix));
            if let Some((prefix, target)) = entry {
                let target =
                    target.as_ref().filter(|it| !prefix.ends_with('/') || it.ends_with('/'));
                return Some(format!("{}{}", target?, &specifier[prefix.len()..]));
            }
        }
        Some(specifier.to_owned())
    }
}

/// The keys that apply to `key`, the closest first: itself, and each part that ends in a `/`.
fn prefixes(key: &str) -> impl Iterator<Item = &str> {
    [key].into_iter().chain(key.rmatch_indices('/').map(|(at, _)| &key[..=at]))
}

//! Finds the file that a tag or an import means, and the grammar by which it is read.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use pagegate_syntax::{Grammar, Load};
use serde_json::Value;

use crate::bundler::{Bundler, spellings};
use crate::import_map::{ImportMap, Key};
use crate::surroundings::{Surroundings, parent};
use crate::{Files, Link, Setting, address, name_of, normalize};

/// What a local file's [`Key`] starts with. No specifier does.
const LOCAL: &str = "\0/";

pub(crate) struct Resolver<'a> {
    files: &'a dyn Files,
    page: &'a Path,
    /// A page with only classic scripts of its own needs no look at its folders.
    surroundings: OnceCell<Surroundings>,
    import_map: ImportMap,
}

/// A file to judge. For what is remote, a package or an asset there is only a [`Link`].
pub(crate) struct Target {
    pub(crate) path: PathBuf,
    pub(crate) grammar: Grammar,
}

/// The file that an address stands in.
#[derive(Clone, Copy)]
pub(crate) struct Referrer<'a> {
    pub(crate) path: &'a Path,
    /// The `<base>` that applies, in a page.
    pub(crate) base: Option<&'a str>,
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(files: &'a dyn Files, page: &'a Path) -> Self {
        Self { files, page, surroundings: OnceCell::new(), import_map: ImportMap::default() }
    }

    pub(crate) fn bundler(&self) -> Option<Bundler> {
        self.surroundings().bundler
    }

    /// Whether a bundler has had a say so far.
    pub(crate) fn is_bundled(&self) -> bool {
        self.surroundings.get().is_some_and(|it| it.bundler.is_some())
    }

    /// Takes the page's import maps, each with the `<base>` that applies to it.
    pub(crate) fn set_import_maps<'b>(
        &mut self,
        maps: impl Iterator<Item = (Value, Option<&'b str>)>,
    ) {
        let mut merged = ImportMap::default();
        for (map, base) in maps {
            let from = Referrer { path: self.page, base };
            merged.add(&map, &|it| self.key_of(it, from), &|it| self.key_of_address(it, from));
        }
        self.import_map = merged;
    }

    pub(crate) fn import_map(&self) -> &ImportMap {
        &self.import_map
    }

    pub(crate) fn setting(&self) -> Setting {
        self.surroundings().setting(self.files, self.page)
    }

    pub(crate) fn is_in_marked_project(&self) -> bool {
        self.surroundings().is_marked(self.files)
    }

    pub(crate) fn at_site_root(&self, path: &str) -> PathBuf {
        self.surroundings().at_site_root(self.files, path)
    }

    /// The link to a file that is not there.
    pub(crate) fn missing(&self, address: &str, path: PathBuf) -> Link {
        let may_be_supplied = !self.files.is_whole()
            || address.trim_start().starts_with('/')
            || self.surroundings().may_supply(self.files, self.page, &path);
        Link::Missing { path, may_be_supplied }
    }

    pub(crate) fn load(&self, load: &Load, base: Option<&str>) -> Result<Target, Link> {
        let path = self.locate(&load.src, Referrer { path: self.page, base });
        let path = path.ok_or_else(|| elsewhere(&load.src, Link::Unknown))?;
        let as_tagged = Target { path, grammar: load.grammar };
        let Some(bundler) = self.bundler().filter(|_| load.grammar.is_native()) else {
            return Ok(as_tagged);
        };
        let is_source = Grammar::of_file(&name_of(&as_tagged.path))
            .is_some_and(|it| it.has_types() || it == Grammar::Jsx || bundler == Bundler::Parcel);
        let is_compiled = is_source || load.grammar == Grammar::Module;
        let source =
            spellings(&as_tagged.path).find(|it| is_compiled && self.files.find(it).is_ok());
        source.map_or(Ok(as_tagged), |path| compiled(path, bundler))
    }

    /// `importer` is the grammar of the script that has the import.
    pub(crate) fn import(
        &self,
        specifier: &str,
        from: Referrer<'_>,
        importer: Grammar,
    ) -> Result<Target, Link> {
        let key = self.key_of(specifier, from);
        let mapped = self.import_map.look_up(&key, &local_key(from.path)).ok_or(Link::Unknown)?;
        let path = match mapped.strip_prefix(LOCAL) {
            Some(path) => normalize(Path::new(path)),
            None if address::is_path(&mapped) || self.bundler().is_some() => {
                return Err(elsewhere(&mapped, Link::Unknown));
            }
            None => return Err(elsewhere(&mapped, Link::Bare)),
        };
        if let Some(bundler) = self.bundler() {
            // A query such as `?raw` asks for something other than the module.
            let source = spellings(&path).find(|it| self.files.find(it).is_ok());
            return match source {
                _ if specifier.contains('?') => Err(Link::Unknown),
                Some(path) => compiled(path, bundler),
                None if has_other_source(self.files, &path) => Err(Link::Unknown),
                None => Err(self.missing(specifier, path)),
            };
        }
        // A browser refuses anything but a script for its type, before it reads it.
        match Grammar::of_file(&name_of(&path)) {
            Some(_) if importer.is_native() => Ok(Target { path, grammar: Grammar::Module }),
            Some(grammar) => Ok(Target { path, grammar }),
            None if importer.is_native() && !self.files.has(&path) => {
                Err(self.missing(specifier, path))
            }
            None => Err(Link::Unknown),
        }
    }

    fn locate(&self, address: &str, from: Referrer<'_>) -> Option<PathBuf> {
        let path = address::local_path(address, from.base)?;
        Some(if path.starts_with('/') {
            self.at_site_root(&path)
        } else {
            normalize(&parent(from.path).join(path))
        })
    }

    fn key_of(&self, specifier: &str, from: Referrer<'_>) -> Key {
        if address::is_path(specifier) {
            self.key_of_address(specifier, from)
        } else {
            specifier.to_owned()
        }
    }

    fn key_of_address(&self, address: &str, from: Referrer<'_>) -> Key {
        match self.locate(address, from).map(|path| local_key(&path)) {
            Some(key) if address.ends_with('/') && !key.ends_with('/') => key + "/",
            Some(key) => key,
            None => address.to_owned(),
        }
    }

    fn surroundings(&self) -> &Surroundings {
        self.surroundings.get_or_init(|| Surroundings::of(self.files, self.page))
    }
}

fn compiled(path: PathBuf, bundler: Bundler) -> Result<Target, Link> {
    let is_package = path.iter().any(|name| name == "node_modules");
    let grammar = bundler.grammar_of(&name_of(&path)).filter(|_| !is_package);
    Ok(Target { grammar: grammar.ok_or(Link::Unknown)?, path })
}

/// Whether a bundler that is set up for it finds `path` as a folder, or as a file of another kind.
fn has_other_source(files: &dyn Files, path: &Path) -> bool {
    let kinds = ["json", "vue", "svelte", "d.ts", "cjs", "coffee"];
    files.has(path) || kinds.iter().any(|it| files.has(&path.with_added_extension(it)))
}

/// The link for an address that names no local file; `otherwise` unless it is a whole URL.
fn elsewhere(address: &str, otherwise: Link) -> Link {
    if address::is_url(address) { Link::Remote(address.to_owned()) } else { otherwise }
}

fn local_key(path: &Path) -> Key {
    format!("{LOCAL}{}", name_of(path))
}

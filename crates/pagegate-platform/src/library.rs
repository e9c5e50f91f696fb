//! A library in one version, and its files.

use crate::table::{LIBRARIES, Table};
use crate::{Remote, Shape, Version};

pub(crate) const TAILWIND: &str = "@tailwindcss/browser";

/// Not every version is probed. One that is not lies between two that are, and may have what
/// either has.
#[derive(Debug, Clone, Copy)]
pub struct Release {
    table: &'static Table,
    before: Version,
    after: Version,
}

#[derive(Debug, Clone)]
pub struct LibraryFile {
    pub release: Release,
    /// In the package.
    pub path: String,
}

impl Release {
    /// The newest that `version` names. `None` if the tables do not reach it.
    pub(crate) fn of(package: &str, version: &str) -> Option<Self> {
        let table = LIBRARIES.iter().find(|table| table.name == package)?;
        let (lowest, highest) = Version::range(version)?;
        let probed = table.value(&["versions"])?.split(' ').filter_map(Version::parse);
        let probed: Vec<_> = probed.collect();
        let next = probed.partition_point(|it| *it <= highest);
        let before = probed[next.checked_sub(1)?];
        let after = if before >= lowest { before } else { *probed.get(next)? };
        Some(Self { table, before, after })
    }

    /// The package's name.
    pub fn name(&self) -> &'static str {
        self.table.name
    }

    /// Its number, or that of the nearest probed version before it.
    pub fn version(&self) -> Version {
        self.before
    }

    pub fn shape(&self, name: &str) -> Option<Shape> {
        Shape::in_table(self.table, name, Some(*self))
    }

    /// Whether it adds a member of this name to one of the browser's objects.
    pub fn patches(&self, name: &str) -> bool {
        self.table.value(&["patches", name]).is_some_and(|runs| self.perhaps(runs).is_some())
    }

    /// The path of its file `NAME.js`, a classic script before a module.
    pub fn add_on(&self, name: &str) -> Option<&'static str> {
        let files = self.table.mentioning("file", &format!("/{name}.js\t")).into_iter();
        let present = files.filter_map(|(path, runs)| Some((self.surely(runs)? != "script", path)));
        present.min().map(|(_, path)| path)
    }

    /// What a CDN serves for the package's bare name.
    pub(crate) fn default_file(&self, cdn: &str) -> Option<&'static str> {
        self.surely(self.table.value(&["default", cdn])?)
    }

    pub(crate) fn may_have(&self, path: &str) -> bool {
        self.table.value(&["file", path]).is_some_and(|runs| self.perhaps(runs).is_some())
    }

    pub(crate) fn file(self, path: &str) -> Remote {
        let file = LibraryFile { release: self, path: path.to_owned() };
        let runs = self.table.value(&["file", path]).unwrap_or_default();
        let is_covered = || {
            let mut folders = self.table.under(&["covers"]).filter(|(it, _)| path.starts_with(it));
            path.ends_with(".js") && folders.any(|(_, runs)| self.surely(runs).is_some())
        };
        match self.surely(runs) {
            Some("script") => Remote::Script(file),
            Some("module") => Remote::Module(file),
            _ if !self.may_have(path) && is_covered() => Remote::Missing(file),
            _ => Remote::Unknown,
        }
    }

    /// The script of this name in any folder, for a CDN that arranges the files in its own way.
    pub(crate) fn script_named(self, name: &str) -> Remote {
        let stem = name.trim_end_matches(".js").trim_end_matches(".min");
        let is_named = |path: &str| {
            let extension = path.rsplit('/').next().and_then(|file| file.strip_prefix(stem));
            matches!(extension, Some(".js" | ".min.js"))
        };
        let paths = self.table.mentioning("file", &format!("{stem}.")).into_iter();
        let paths =
            paths.filter(|(path, runs)| is_named(path) && self.surely(runs) == Some("script"));
        let nearest =
            paths.map(|(path, _)| path).min_by_key(|path| (path.matches('/').count(), *path));
        nearest.map_or(Remote::Unknown, |path| self.file(path))
    }

    /// The kind that a fact has in this release, if it has the same on either side.
    pub(crate) fn surely(&self, runs: &'static str) -> Option<&'static str> {
        kind_at(runs, self.before).filter(|kind| Some(*kind) == kind_at(runs, self.after))
    }

    /// Its kind, unless it is absent on both sides.
    pub(crate) fn perhaps(&self, runs: &'static str) -> Option<&'static str> {
        let before = kind_at(runs, self.before);
        if self.before == self.after || before == kind_at(runs, self.after) {
            before
        } else {
            Some("other")
        }
    }
}

impl LibraryFile {
    /// The globals that the script adds, and members of them as in `THREE.OrbitControls`.
    pub fn defines(&self) -> impl Iterator<Item = &'static str> + use<> {
        let release = self.release;
        let names = release.table.under(&["defines", &self.path]);
        let names = names.filter(move |(_, runs)| release.perhaps(runs).is_some());
        // Version 3 is on no registry, and so in no table. Its manual names this one global.
        let of_play_cdn = (release.name() == TAILWIND).then_some("tailwind");
        names.map(|(name, _)| name).chain(of_play_cdn)
    }

    /// The bare names that the module imports, itself or through others.
    pub fn bare_imports(&self) -> Vec<&'static str> {
        let names = self.release.table.under(&["imports", &self.path]);
        names
            .filter(|(_, runs)| self.release.surely(runs).is_some())
            .map(|(name, _)| name)
            .collect()
    }

    /// The first and the last version that has the file.
    pub fn versions(&self) -> Option<(Version, Version)> {
        span_of(self.release.table.value(&["file", &self.path])?)
    }
}

/// Whether a known library may give this id to an element of its own accord.
pub fn is_a_librarys_id(id: &str) -> bool {
    #[rustfmt::skip]
    const STARTS: [&str; 12] = [
        "defaultCanvas", "p5_", "MathJax", "MJX", "mjx", "lil-gui", "js-plotly", "plotly-", "modebar-", "VRButton",
        "ARButton", "XRButton",
    ];
    STARTS.iter().any(|start| id.starts_with(start))
}

/// The package of a script that has always defined this global.
pub fn library_defining(name: &str) -> Option<&'static str> {
    let defines = |table: &&Table| {
        table.mentioning("defines", &format!(" {name}\t")).into_iter().any(|(key, runs)| {
            let file = key
                .split(' ')
                .next()
                .filter(|path| !path.starts_with("examples/"))
                .and_then(|path| table.value(&["file", path]));
            span_of(runs) == file.and_then(span_of)
        })
    };
    LIBRARIES.iter().find(defines).map(|table| table.name)
}

/// A value is a list of runs, each `KIND:FIRST-LAST`.
fn runs_of(runs: &'static str) -> impl Iterator<Item = (&'static str, Version, Version)> {
    runs.split(' ').filter_map(|run| {
        let (kind, versions) = run.split_once(':')?;
        let (first, last) = versions.split_once('-')?;
        Some((kind, Version::parse(first)?, Version::parse(last)?))
    })
}

fn kind_at(runs: &'static str, version: Version) -> Option<&'static str> {
    runs_of(runs).find(|&(_, first, last)| (first..=last).contains(&version)).map(|(kind, ..)| kind)
}

pub(crate) fn span_of(runs: &'static str) -> Option<(Version, Version)> {
    Some((runs_of(runs).next()?.1, runs_of(runs).last()?.2))
}

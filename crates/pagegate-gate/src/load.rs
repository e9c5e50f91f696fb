//! Gathers a candidate's files within the limits.

use std::collections::{BTreeMap, HashMap};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use pagegate_contract::{CheckReason, NotInspected};
use pagegate_syntax::{Load, SourceFile, is_code_file};

use crate::problem::Problem;
use crate::project::{FindError, Found, normalize};
use crate::{Candidate, Limits};

/// The files of a candidate at one moment, in path order.
#[derive(Debug, Default)]
pub(crate) struct Snapshot {
    pub(crate) files: Vec<SourceFile>,
    /// The real path of each of `files`.
    pub(crate) paths: Vec<PathBuf>,
    pub(crate) problems: Vec<Problem>,
    pub(crate) not_inspected: Vec<NotInspected>,
}

/// Finds and reads each file once. Later snapshots see the same bytes, or those that were staged,
/// and it falls to the commit to notice a change on disk.
pub(crate) struct Loader<'a> {
    candidate: &'a Candidate,
    limits: Limits,
    found: HashMap<PathBuf, Found>,
    /// By real path.
    known: HashMap<PathBuf, SourceFile>,
}

/// A code file to read, and the tags that load it.
struct Wanted<'a> {
    name: String,
    found: Found,
    loads: Vec<&'a Load>,
}

impl<'a> Loader<'a> {
    pub(crate) fn new(candidate: &'a Candidate, limits: Limits) -> Self {
        Self { candidate, limits, found: HashMap::new(), known: HashMap::new() }
    }

    pub(crate) fn stage(&mut self, real: &Path, file: SourceFile) {
        self.known.insert(real.to_owned(), file);
    }

    /// Gathers the files anew, since a patch can bring a `<script src>` to light.
    pub(crate) fn snapshot(&mut self) -> Snapshot {
        let mut snapshot = Snapshot::default();
        match self.admit_page(&mut snapshot) {
            Ok(page) => self.admit_code(&mut snapshot, &page),
            Err(problem) => snapshot.problems.push(*problem),
        }
        let mut sorted: Vec<_> = snapshot.files.drain(..).zip(snapshot.paths.drain(..)).collect();
        sorted.sort_by(|(a, _), (b, _)| a.name().cmp(b.name()));
        (snapshot.files, snapshot.paths) = sorted.into_iter().unzip();
        snapshot
    }

    fn admit_page(&mut self, snapshot: &mut Snapshot) -> Result<SourceFile, Box<Problem>> {
        let (entry, name) = (&self.candidate.entry, self.candidate.page_name());
        let found = self.find(entry).map_err(|error| Problem::not_found(&name, &error))?;
        self.admit(snapshot, &name, found, |bytes| SourceFile::page(&name, bytes))
    }

    fn admit_code(&mut self, snapshot: &mut Snapshot, page: &SourceFile) {
        let mut wanted = self.related(snapshot);
        self.add_loads(&mut wanted, snapshot, page);
        wanted.remove(&snapshot.paths[0]);
        for Wanted { name, found, loads } in wanted.into_values() {
            let is_full = snapshot.files.len() >= self.limits.max_files;
            let decode = |bytes| SourceFile::code(&name, bytes, &loads);
            let problem = self.admit(snapshot, &name, found, decode).err();
            snapshot.problems.extend(problem.map(|it| *it));
            if is_full {
                break;
            }
        }
    }

    fn related<'p>(&mut self, snapshot: &mut Snapshot) -> BTreeMap<PathBuf, Wanted<'p>> {
        let Candidate { project, related, .. } = self.candidate;
        let mut wanted = BTreeMap::new();
        for path in related.iter().filter(|path| is_code_file(&path.to_string_lossy())) {
            let name = project.name(path);
            match self.find(path) {
                Ok(found) => {
                    let loads = Vec::new();
                    wanted.entry(found.real.clone()).or_insert(Wanted { name, found, loads });
                }
                Err(error) => snapshot.problems.push(Problem::not_found(&name, &error)),
            }
            // One file past the limit settles it, however many follow.
            if wanted.len() + snapshot.problems.len() > self.limits.max_files {
                break;
            }
        }
        wanted
    }

    fn add_loads<'p>(
        &mut self,
        wanted: &mut BTreeMap<PathBuf, Wanted<'p>>,
        snapshot: &mut Snapshot,
        page: &'p SourceFile,
    ) {
        let Candidate { project, entry, follows_loads, .. } = self.candidate;
        let mut by_path: BTreeMap<&str, Vec<&Load>> = BTreeMap::new();
        for load in page.loads() {
            by_path.entry(&load.path).or_default().push(load);
        }
        let entry = project.inside(entry).unwrap_or_default();
        let folder = entry.parent().unwrap_or(&entry);
        for (address, loads) in by_path {
            // An address that starts with `/` replaces the folder, and so starts at the root.
            let path = normalize(&folder.join(address));
            let name = path.as_deref().map(|path| project.name(path)).unwrap_or_default();
            match path.ok_or(FindError::Outside).and_then(|path| self.find(&path)) {
                Ok(found) => match wanted.get_mut(&found.real) {
                    Some(wanted) => wanted.loads.extend(loads),
                    None if *follows_loads => {
                        wanted.insert(found.real.clone(), Wanted { name, found, loads });
                    }
                    None => {}
                },
                Err(error) => match absence(&error) {
                    Some(reason) => {
                        let src = loads[0].src.clone();
                        snapshot.not_inspected.push(NotInspected { src, reason });
                    }
                    None if *follows_loads => {
                        snapshot.problems.push(Problem::not_found(&name, &error));
                    }
                    None => {}
                },
            }
        }
    }

    fn find(&mut self, path: &Path) -> Result<Found, FindError> {
        if !self.found.contains_key(path) {
            self.found.insert(path.to_owned(), self.candidate.project.find(path)?);
        }
        Ok(self.found[path].clone())
    }

    fn admit(
        &mut self,
        snapshot: &mut Snapshot,
        name: &str,
        found: Found,
        decode: impl FnOnce(Vec<u8>) -> SourceFile,
    ) -> Result<SourceFile, Box<Problem>> {
        let file = if let Some(file) = self.known.get(&found.real) {
            self.within_limits(snapshot, name, size(file))?;
            // A patch to the page can change the tags that load a script.
            let is_page = file.as_page().is_some();
            if is_page { file.clone() } else { decode(file.text().bytes().to_vec()) }
        } else {
            self.within_limits(snapshot, name, found.size)?;
            let bytes = self.candidate.project.read(&found, self.limits.max_file_bytes);
            let bytes = bytes.map_err(|error| Problem::not_found(name, &error))?;
            self.within_limits(snapshot, name, bytes.len() as u64)?;
            self.known.entry(found.real.clone()).or_insert(decode(bytes)).clone()
        };
        snapshot.files.push(file.clone());
        snapshot.paths.push(found.real);
        Ok(file)
    }

    fn within_limits(&self, so_far: &Snapshot, name: &str, bytes: u64) -> Result<(), Box<Problem>> {
        let Limits { max_files, max_file_bytes, max_total_bytes } = self.limits;
        let problem = if so_far.files.len() >= max_files {
            Problem::too_many(name, max_files)
        } else if bytes > max_file_bytes {
            Problem::too_large(name, max_file_bytes)
        } else if bytes + so_far.files.iter().map(size).sum::<u64>() > max_total_bytes {
            Problem::total_too_large(name, max_total_bytes)
        } else {
            return Ok(());
        };
        Err(Box::new(problem))
    }
}

fn size(file: &SourceFile) -> u64 {
    file.text().bytes().len() as u64
}

/// The reason to note if the project has no script at an address. `None` if it may have one that
/// cannot be read, which leaves the check incomplete.
fn absence(error: &FindError) -> Option<CheckReason> {
    match error {
        FindError::Outside => Some(CheckReason::PathOutsideProject),
        FindError::NotRegular => Some(CheckReason::FileUnreadable),
        FindError::Io(error) => matches!(
            error.kind(),
            ErrorKind::NotFound
                | ErrorKind::NotADirectory
                | ErrorKind::InvalidFilename
                | ErrorKind::InvalidInput
        )
        .then_some(CheckReason::FileUnreadable),
    }
}

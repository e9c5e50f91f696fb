//! A page's project as a web server would publish it, for a browser to load.

use std::path::{Component, Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::resolve::Resolver;
use crate::surroundings::{is_made_folder, parent};
use crate::{
    FileError, Files, Found, Limits, Link, PageKind, PageModel, Unseen, name_of, normalize,
};

/// A server runs these, and sends what they print.
const SERVER_CODE: [&str; 9] = ["php", "asp", "aspx", "ashx", "jsp", "cgi", "pl", "cfm", "do"];

/// A page that has been checked, and the files that it may ask for.
pub struct Site<'a> {
    pub model: &'a PageModel,
    resolver: &'a Resolver<'a>,
    files: &'a dyn Files,
    limits: Limits,
    page: &'a Path,
    /// The folder that `/` means: the lowest that holds the page and all its code.
    top: PathBuf,
}

/// What is at an address of the site.
#[derive(Debug)]
pub enum Served {
    /// An index into the model's files. These are served as they were checked.
    Part(usize),
    Other {
        name: String,
        bytes: Vec<u8>,
    },
    /// No server would have it either.
    Missing,
    /// The page's real server may have it. The text says why this one does not.
    Withheld(&'static str),
}

/// What has a hand in a page besides a browser.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dependence {
    /// Its code cannot run until it is built.
    Bundler,
    /// A server, an app's shell or another page may add to it.
    Host,
}

impl<'a> Site<'a> {
    pub(crate) fn new(
        model: &'a PageModel,
        resolver: &'a Resolver<'a>,
        files: &'a dyn Files,
        limits: Limits,
        page: &'a Path,
    ) -> Self {
        let mut site = Self { model, resolver, files, limits, page, top: parent(page) };
        let paths = model.files.iter().map(|file| Path::new(file.source.name()));
        for path in paths {
            while site.below_top(path).is_none() {
                site.top = parent(&site.top);
            }
        }
        site
    }

    /// The page's path from the site's top.
    pub fn page_path(&self) -> PathBuf {
        self.below_top(self.page).expect("the top holds the page")
    }

    pub fn dependence(&self) -> Option<Dependence> {
        let setting = self.resolver.setting();
        let is_bare = |link: &Link| *link == Link::Bare;
        let page = self.whole(self.page);
        if page.parent().and_then(Path::file_name).is_some_and(is_made_folder) {
            None
        } else if self.model.kind == PageKind::Bundled {
            Some(Dependence::Bundler)
        } else {
            let needs_server = setting.has_packages
                && self.model.scripts.iter().any(|it| it.links.iter().any(is_bare));
            (setting.has_host || setting.is_among_templates || needs_server)
                .then_some(Dependence::Host)
        }
    }

    /// What is at the path of a URL, which is still percent-encoded.
    pub fn serve(&self, url_path: &str) -> Served {
        let mut address = percent_decode_str(url_path).decode_utf8_lossy().into_owned();
        if address.ends_with('/') {
            address += "index.html";
        }
        let asked = normalize(Path::new(&address));
        if asked.starts_with("..") {
            return Served::Missing;
        }
        let is_page = asked == self.page_path();
        let path = if is_page { self.page.to_owned() } else { normalize(&self.top.join(asked)) };
        // A browser stops `..` at the top, so the file may lie further up.
        let found = self.files.find(&path).or_else(|error| match error {
            FileError::Missing => self.files.find(&self.resolver.at_site_root(&address)),
            _ => Err(error),
        });
        match found {
            Ok(found) if is_page => self.content(&found),
            _ if self.is_hidden(&path) => Served::Withheld("a page cannot read dot-files"),
            Ok(found) if self.is_hidden(&found.real) => {
                Served::Withheld("a page cannot read dot-files")
            }
            Ok(found) if self.is_in_project(&found) => self.content(&found),
            Ok(_) | Err(FileError::Outside) => Served::Withheld("it lies outside the project"),
            Err(FileError::Missing) if !self.may_be_supplied(path) => Served::Missing,
            Err(_) => Served::Withheld("it is not there, though a server or a build may supply it"),
        }
    }

    fn content(&self, found: &Found) -> Served {
        let most = self.limits.max_file_bytes;
        if is_server_code(&found.real) || self.model.unseen.iter().any(|it| it.path == found.real) {
            return Served::Withheld("a server has yet to fill it in");
        } else if let Some(index) = self.model.index_of(&found.real) {
            return Served::Part(index);
        }
        let bytes = (found.size <= most).then(|| self.files.read(found, most));
        match bytes {
            Some(Ok(bytes)) => Served::Other { name: name_of(&found.real), bytes },
            Some(Err(_)) => Served::Withheld("it cannot be read"),
            None => Served::Withheld("it is larger than `limits.max_file_bytes`"),
        }
    }

    /// The root may be no more than the folder that pagegate was called from, such as a home folder.
    fn is_in_project(&self, found: &Found) -> bool {
        self.below_top(&found.real).is_some()
            || self.model.index_of(&found.real).is_some()
            || self.resolver.is_in_marked_project()
    }

    /// The page's own folders are no secret to it, whatever their names.
    fn is_hidden(&self, path: &Path) -> bool {
        let (path, page) = (self.whole(path), self.whole(self.page));
        let shared = path.iter().zip(page.iter()).take_while(|(a, b)| a == b).count();
        path.iter().skip(shared).any(|name| name.as_encoded_bytes().starts_with(b"."))
    }

    /// Some addresses look like a server's routes. What the check has let pass stays so.
    fn may_be_supplied(&self, path: PathBuf) -> bool {
        let is_known = |it: &Unseen| it.path.file_name() == path.file_name();
        path.extension().is_none()
            || is_server_code(&path)
            || path.iter().any(|name| name == "api")
            || self.model.unseen.iter().any(is_known)
            || matches!(
                self.resolver.missing("", path),
                Link::Missing { may_be_supplied: true, .. }
            )
    }

    fn below_top(&self, path: &Path) -> Option<PathBuf> {
        let (path, top) = (self.whole(path), self.whole(&self.top));
        // Above the outermost folder there is nowhere further to go.
        let is_outermost = top.components().all(|it| it == Component::ParentDir);
        path.strip_prefix(top).ok().or(is_outermost.then_some(&*path)).map(Path::to_owned)
    }

    /// With the names of the root's own folders, which a path that starts with `..` leaves.
    fn whole(&self, path: &Path) -> PathBuf {
        normalize(&self.files.root().unwrap_or(Path::new("")).join(path))
    }
}

fn is_server_code(path: &Path) -> bool {
    path.extension().is_some_and(|it| SERVER_CODE.iter().any(|name| it.eq_ignore_ascii_case(name)))
}

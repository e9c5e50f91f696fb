//! `try-install`: installs pagegate outside the checkout in the ways that users do, and has each
//! installed copy repair a page.

use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use xshell::cmd;

use crate::{
    cargo, files,
    source::{Checkout, Identity},
    workspace,
};

const ESCAPED_IN_URL: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'#').add(b'?');

/// Install the last commit with cargo, from git and from packages, and with pip, and repair a page with each copy.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The page to repair [default: fixtures/six-errors/broken.html]
    #[arg(long, value_name = "FILE", requires = "reference")]
    page: Option<PathBuf>,
    /// The bytes that it must have afterwards.
    #[arg(long, value_name = "FILE", requires = "page")]
    reference: Option<PathBuf>,
    /// The cargo profile to install with.
    #[arg(long, value_name = "NAME", default_value = "release")]
    build_profile: String,
    /// Build here and keep the result, so that the next try is quicker.
    #[arg(long, value_name = "DIR")]
    target_dir: Option<PathBuf>,
    /// Leave out pip, which needs Python and always makes a release build.
    #[arg(long)]
    no_pip: bool,
}

struct Installer {
    root: PathBuf,
    scratch: PathBuf,
    target: PathBuf,
    profile: String,
}

impl Args {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let root = workspace::root()?;
        let own = |name| root.join("fixtures/six-errors").join(name);
        let page = files::read(&self.page.unwrap_or_else(|| own("broken.html")))?;
        let reference = files::read(&self.reference.unwrap_or_else(|| own("reference.html")))?;
        ensure!(page != reference, "the page is its own reference, so no repair would be shown");
        let commit = Checkout::open(&root).context("installing from git needs a checkout")?.commit;
        let source = Identity::take(&root, &[])?;
        ensure!(source.dirty == Some(false), "only commits can be installed; commit first");

        let scratch = tempfile::Builder::new().prefix("pagegate-install-").tempdir()?;
        let target = self.target_dir.unwrap_or_else(|| scratch.path().join("target"));
        let installer = Installer {
            root,
            scratch: scratch.path().into(),
            target: std::path::absolute(target)?,
            profile: self.build_profile,
        };
        let mut outcomes = vec![
            ("packages", installer.install_from_packages()),
            ("git", installer.install_from_git(&commit)),
        ];
        outcomes
            .extend((!self.no_pip).then(|| ("git with pip", installer.install_with_pip(&commit))));

        println!("Source: {}", source.describe());
        let mut passed = true;
        for (way, binary) in outcomes {
            match binary.and_then(|binary| repair(&binary, &page, &reference)) {
                Ok(()) => println!("PASS: installed from {way}, it repaired the page"),
                Err(error) => {
                    println!("FAIL: from {way}: {error:#}");
                    passed = false;
                }
            }
        }
        Ok(crate::exit_code(passed))
    }
}

impl Installer {
    fn install_from_git(&self, commit: &str) -> Result<PathBuf> {
        self.install("git", &self.scratch, &["--git", &self.url()?, "--rev", commit, "pagegate"])
    }

    fn install_with_pip(&self, commit: &str) -> Result<PathBuf> {
        let (venv, url) = (self.scratch.join("venv"), format!("git+{}@{commit}", self.url()?));
        duct::cmd!("python3", "-m", "venv", &venv).run().context("this needs Python")?;
        let python =
            |arguments: &[&str]| duct::cmd(venv.join("bin/python"), arguments).dir(&self.scratch);
        let pip = cargo::without_own_variables(python(&["-m", "pip", "install", &url]));
        cargo::building_in(&self.target, &pip).run().context("cannot install")?;
        let code = "import sys, pagegate; assert pagegate.fix(sys.argv[1]).patches";
        let library = python(&["-c", code, "<script>const state = 'ready\";</script>"]);
        library.run().context("the library repairs nothing")?;
        Ok(venv.join("bin/pagegate"))
    }

    fn url(&self) -> Result<String> {
        let root = self.root.to_str().context("the checkout's path is not UTF-8")?;
        Ok(format!("file://{}", utf8_percent_encode(root, ESCAPED_IN_URL)))
    }

    /// The product's crates are not on a registry, so each is patched with its unpacked package.
    fn install_from_packages(&self) -> Result<PathBuf> {
        // Installing builds each package, which is all that verifying would do.
        let package =
            cargo::command(&self.root, ["package", "--workspace", "--locked", "--no-verify"]);
        let packaging = self.scratch.join("packaging");
        cargo::building_in(&packaging, &package).run().context("cannot package the workspace")?;

        let shell = workspace::shell()?;
        let unpacked = shell.create_dir(self.scratch.join("unpacked"))?;
        for archive in shell.read_dir(packaging.join("package"))? {
            if archive.extension().is_some_and(|extension| extension == "crate") {
                cmd!(shell, "tar -xzf {archive} -C {unpacked}").quiet().run()?;
            }
        }
        let mut packages = toml::Table::new();
        for folder in shell.read_dir(&unpacked)? {
            let manifest: toml::Table = shell.read_file(folder.join("Cargo.toml"))?.parse()?;
            let package = &manifest["package"];
            let name = package["name"].as_str().context("a package has no name")?;
            if package.get("publish") != Some(&false.into()) {
                let path = folder.display().to_string();
                packages.insert(name.into(), toml::toml! { path = path }.into());
            }
        }
        let product = packages.remove("pagegate").context("pagegate was not packaged")?;
        let folder = Path::new(product["path"].as_str().unwrap_or_default());
        let patches = toml::toml! { [patch] crates-io = packages };
        files::write(&folder.join(".cargo/config.toml"), patches.to_string())?;
        // This points the packaged lock file at the patches, and keeps its other versions.
        cargo::command(folder, ["update", "--workspace"]).run()?;
        self.install("packages", folder, &["--path", "."])
    }

    fn install(&self, way: &str, folder: &Path, source: &[&str]) -> Result<PathBuf> {
        // Cargo judges our crates by file times, and would take one way's build for the other's.
        let clean = cargo::command(
            &self.root,
            ["clean", "--workspace", "--locked", "--profile", &self.profile],
        );
        cargo::building_in(&self.target, &clean).run()?;
        let prefix = self.scratch.join(way);
        let arguments = ["install", "--locked", "--profile", &self.profile];
        let install = cargo::command(folder, arguments.iter().chain(source));
        let install = cargo::building_in(&self.target, &install).env("CARGO_INSTALL_ROOT", &prefix);
        install.run().context("cannot install")?;
        Ok(prefix.join("bin/pagegate"))
    }
}

fn repair(binary: &Path, page: &[u8], reference: &[u8]) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("index.html");
    fs::write(&path, page)?;
    duct::cmd!(binary, "fix", "index.html").dir(folder.path()).run()?;
    ensure!(fs::read(path)? == reference, "the repaired page differs from its reference");
    Ok(())
}

//! `package`: builds the npm tarballs and the Python wheel for this machine.

use std::{
    env::consts::{ARCH, EXE_SUFFIX, OS},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use xshell::{Shell, cmd};

use crate::{cargo, files, workspace};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const OUT: &str = "target/packages";
const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];
/// Those that the release workflow builds, as Node names them.
const PLATFORMS: [&str; 3] = ["darwin-arm64", "linux-arm64", "linux-x64"];
const MOST_LIBRARY_BYTES: u64 = 1_500_000;

/// Build the npm tarballs and the Python wheel into target/packages. Needs npm and Python.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Build only these.
    #[arg(long, value_enum, value_delimiter = ',')]
    only: Vec<Package>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Package {
    /// The npm library, which is the same on every machine.
    Npm,
    /// The npm package that has this machine's command line.
    NpmCommand,
    Python,
}

struct Packer {
    shell: Shell,
    root: PathBuf,
    out: PathBuf,
}

impl Args {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let (shell, root) = (workspace::shell()?, workspace::root()?);
        // A wheel of an older version would be installed by a pattern that means this one.
        if self.only.is_empty() {
            shell.remove_path(OUT)?;
        }
        let packer = Packer { out: shell.create_dir(OUT)?, shell, root };
        let is_wanted = |package| self.only.is_empty() || self.only.contains(&package);
        if is_wanted(Package::Npm) {
            packer.npm_library()?;
        }
        if is_wanted(Package::NpmCommand) {
            packer.npm_command()?;
        }
        if is_wanted(Package::Python) {
            packer.wheel()?;
        }
        for file in packer.shell.read_dir(OUT)? {
            let name = file.strip_prefix(&packer.root)?.display();
            println!("{name}: {} bytes", file.metadata()?.len());
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Packer {
    fn npm_library(&self) -> Result<()> {
        let build =
            "build --locked --package pagegate-wasm --target wasm32-unknown-unknown --profile wasm";
        let module =
            cargo::build_library(&self.root, &build.split(' ').collect::<Vec<_>>(), "wasm")
                .context(
                    "is the target there? `rustup target add wasm32-unknown-unknown` adds it",
                )?;
        let (source, staged) = (self.root.join("packages/npm"), self.shell.create_temp_dir()?);
        let code = self.shell.create_dir(staged.path().join("src"))?;
        for file in self.shell.read_dir(source.join("src"))? {
            self.shell.copy_file(file, &code)?;
        }
        self.shell.copy_file(module, code.join("pagegate.wasm"))?;
        self.shell.copy_file(source.join("README.md"), staged.path())?;

        let mut manifest: Value = files::read_json(&source.join("package.json"))?;
        let commands = PLATFORMS.map(String::from).into_iter().chain([this_platform()]);
        manifest["optionalDependencies"] =
            commands.map(|it| (command_package(&it), VERSION)).collect();
        let bytes = self.pack(staged.path(), manifest)?.metadata()?.len();
        ensure!(
            bytes < MOST_LIBRARY_BYTES,
            "the npm library has {bytes} bytes; keep it under {MOST_LIBRARY_BYTES}"
        );
        Ok(())
    }

    fn npm_command(&self) -> Result<()> {
        let staged = self.shell.create_temp_dir()?;
        self.shell
            .copy_file(self.program()?, staged.path().join(format!("pagegate{EXE_SUFFIX}")))?;
        let platform = this_platform();
        let (system, processor) = platform.split_once('-').expect("it has both");
        let mut manifest = json!({
            "name": command_package(&platform),
            "description": format!("pagegate's command line for {platform}. Install `pagegate`, which chooses it"),
            "license": env!("CARGO_PKG_LICENSE"),
            "os": [system],
            "cpu": [processor],
            "preferUnplugged": true,
        });
        if OS == "linux" {
            manifest["libc"] = json!([if cfg!(target_env = "musl") { "musl" } else { "glibc" }]);
        }
        self.pack(staged.path(), manifest).map(drop)
    }

    fn pack(&self, folder: &Path, mut manifest: Value) -> Result<PathBuf> {
        manifest["version"] = VERSION.into();
        files::write(&folder.join("package.json"), files::to_json(&manifest)?)?;
        LICENCES.iter().try_for_each(|licence| self.shell.copy_file(licence, folder))?;
        let out = &self.out;
        let pack = cmd!(self.shell, "npm pack --silent --pack-destination {out} {folder}");
        Ok(out.join(pack.read().context("packing needs npm")?))
    }

    /// Through pip and the package's own backend, as an install from git goes.
    fn wheel(&self) -> Result<()> {
        let program = self.program()?;
        // For pip's own machine maturin claims no portability. A wheel to publish must state its glibc.
        let portable = "--config-settings=build-args=--compatibility pypi";
        let pip = duct::cmd!(
            "python3",
            "-m",
            "pip",
            "wheel",
            "--no-deps",
            portable,
            "--wheel-dir",
            &self.out,
            "."
        );
        let pip = cargo::without_own_variables(pip.dir(&self.root))
            .env("PAGEGATE_BUILT_PROGRAM", program);
        pip.stdout_to_stderr().run().map(drop).context("the wheel needs Python with pip")
    }

    fn program(&self) -> Result<PathBuf> {
        cargo::build(&self.root, &cargo::product_build("release"), "pagegate")
    }
}

fn command_package(platform: &str) -> String {
    format!("@pagegate/cli-{platform}")
}

fn this_platform() -> String {
    let system = OS.replace("macos", "darwin").replace("windows", "win32");
    format!("{system}-{}", ARCH.replace("x86_64", "x64").replace("aarch64", "arm64"))
}

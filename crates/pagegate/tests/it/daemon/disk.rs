//! A library in the daemon and its workers, which holds them at a sync for as long as a test likes.

use std::{fs, process::Command};

use tempfile::TempDir;

use super::harness::{Daemon, eventually};

const SOURCE: &str = r#"#include <fcntl.h>
    #include <fnmatch.h>
    #include <stdio.h>
    #include <sys/syscall.h>
    #include <unistd.h>
    int fsync(int file) {
        char link[32], path[4096] = "", pattern[4096] = "";
        sprintf(link, "/proc/self/fd/%d", file);
        if (readlink(link, path, 4095) > 0 && readlink(HERE "/hold", pattern, 4095) > 0
            && !fnmatch(pattern, path, 0)) {
            close(creat(HERE "/held", 0600));
            while (readlink(HERE "/hold", pattern, 4095) > 0) usleep(1000);
        }
        return syscall(SYS_fsync, file);
    }
    int fdatasync(int file) { return fsync(file); }"#;

/// A repair that is written, and not yet in place.
pub(super) const TEMPORARY: &str = "*/.pagegate-*";
pub(super) const STORE: &str = "*/runs.sqlite*";

pub(super) struct Disk(TempDir);

impl Disk {
    pub(super) fn with_daemon() -> (Self, Daemon) {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("disk.c"), SOURCE).unwrap();
        let mut compile = Command::new("cc");
        compile.current_dir(&folder).args(["-shared", "-fPIC", "-o", "disk.so", "disk.c"]);
        assert!(compile.arg(format!("-DHERE={:?}", folder.path())).status().unwrap().success());
        let library = folder.path().join("disk.so");
        (Self(folder), Daemon::start_with("", |it| _ = it.env("LD_PRELOAD", library)))
    }

    /// From now on, the sync of a path that matches this shell pattern does not return.
    pub(super) fn hold(&self, pattern: &str) {
        std::os::unix::fs::symlink(pattern, self.0.path().join("hold")).unwrap();
    }

    pub(super) fn is_holding(&self) -> bool {
        self.0.path().join("held").exists()
    }

    pub(super) fn await_sync(&self) {
        eventually(|| self.is_holding().then_some(()));
    }

    pub(super) fn release(&self) {
        fs::remove_file(self.0.path().join("hold")).unwrap();
    }
}

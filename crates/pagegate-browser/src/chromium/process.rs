//! Chromium's processes and its folder. A shell keeps them, since that outlives a kill of ours.

use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

const KEEPER: &str = include_str!("keeper.sh");
const LONGEST_END: Duration = Duration::from_secs(2);
/// The first of Chromium's own messages, among which is the reason why it did not start.
const KEPT_LOG_BYTES: u64 = 16 << 10;

/// Through these Chromium would find the user's files, screen and keys.
const OWN_FOLDERS: [&str; 6] =
    ["HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "TMPDIR"];
const HIDDEN: [&str; 5] =
    ["DISPLAY", "WAYLAND_DISPLAY", "CHROME_CONFIG_HOME", "CHROME_USER_DATA_DIR", "CHROME_LOG_FILE"];

pub(super) struct Process {
    keeper: Child,
    /// It comes once the last process that could add to it has ended. `None` after [`Self::end`].
    log: Option<Receiver<Vec<u8>>>,
    _folder: TempDir,
}

impl Process {
    /// Also gives our end of the browser's pipe.
    pub(super) fn start(program: &Path, flags: &[String]) -> io::Result<(Self, UnixStream)> {
        let folder = tempfile::Builder::new().prefix("pagegate-browser-").tempdir()?;
        let (ours, theirs) = UnixStream::pair()?;
        let mut command = Command::new("/bin/sh");
        command
            .args(["-c", KEEPER, "pagegate-browser"])
            .arg(folder.path())
            .arg(program)
            .args(flags);
        command.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
        command.envs(OWN_FOLDERS.map(|name| (name, folder.path())));
        // Chromium makes a socket there, whose whole path may have only some 100 bytes.
        command.current_dir(folder.path()).env("TMPDIR", ".");
        command.env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        for name in HIDDEN {
            command.env_remove(name);
        }
        command.stdin(Stdio::piped()).stdout(OwnedFd::from(theirs)).stderr(Stdio::piped());
        let mut keeper = command.process_group(0).spawn()?;

        let (mut errors, (sender, log)) =
            (keeper.stderr.take().expect("it is piped"), mpsc::channel());
        let process = Self { keeper, log: Some(log), _folder: folder };
        thread::Builder::new().spawn(move || {
            let mut start = Vec::new();
            errors.by_ref().take(KEPT_LOG_BYTES).read_to_end(&mut start).ok();
            io::copy(&mut errors, &mut io::sink()).ok();
            sender.send(start).ok();
        })?;
        Ok((process, ours))
    }

    /// The keeper's, from which all the others descend.
    pub(super) fn id(&self) -> u32 {
        self.keeper.id()
    }

    /// Waits until all is gone, and gives the browser's own messages.
    pub(super) fn end(&mut self) -> String {
        let Some(log) = self.log.take() else { return String::new() };
        drop(self.keeper.stdin.take());
        let log = log.recv_timeout(LONGEST_END).unwrap_or_default();
        // The keeper has not been reaped, so its id is still that of our own group.
        kill_process_group(Pid::from_child(&self.keeper), Signal::KILL).ok();
        self.keeper.wait().ok();
        String::from_utf8_lossy(&log).into_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

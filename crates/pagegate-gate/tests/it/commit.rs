use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::sync::{Arc, Barrier};
use std::time::Duration;

use pagegate_contract::{Action, FinalizationReason as Reason};
use pagegate_gate::{Candidate, Report, remove_stale_temporaries};

use crate::*;

fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// Fixes `index.html`, while another program acts once the gate has read it.
fn fix_racing(project: &Project, other: impl Fn(PathBuf) + Send + Sync + 'static) -> Report {
    let page = project.path("index.html");
    let clock = move |reading| {
        if reading == 2 {
            other(page.clone());
        }
        Duration::ZERO
    };
    gate_on(clock).fix(&project.index())
}

#[test]
fn a_commit_replaces_the_file_and_keeps_its_owner_mode_and_attributes() {
    let project = Project::with(&[("index.html", BROKEN)]);
    let page = project.path("index.html");
    if is_root() {
        chown(&page, Some(4321), Some(8765)).unwrap();
    }
    fs::set_permissions(&page, Permissions::from_mode(0o751)).unwrap();
    xattr::set(&page, "user.origin", b"agent").ok();
    let state = || {
        let metadata = page.metadata().unwrap();
        let attribute = xattr::get(&page, "user.origin").ok();
        (metadata.ino(), (metadata.uid(), metadata.gid(), metadata.mode(), attribute))
    };
    let before = state();

    assert!(gate().fix(&project.index()).is_deliverable());

    assert_eq!(project.read("index.html"), REPAIRED);
    assert_ne!(state().0, before.0, "the file is replaced, never written in place");
    assert_eq!(state().1, before.1);
    assert_eq!(project.names(), ["index.html"]);
}

#[test]
fn a_commit_keeps_the_encoding_the_mark_and_the_line_ends() {
    let marked = |page: &str| format!("\u{feff}{}", page.replace('\n', "\r\n")).into_bytes();
    let utf16 = |page: &str| -> Vec<u8> {
        format!("\u{feff}é{page}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let latin = |page: &str| [b"<meta charset=windows-1252>caf\xe9", page.as_bytes()].concat();
    for save in [&marked as &dyn Fn(&str) -> Vec<u8>, &utf16, &latin] {
        let project = Project::with(&[]);
        fs::write(project.path("index.html"), save(BROKEN)).unwrap();
        gate().fix(&project.index());
        assert_eq!(fs::read(project.path("index.html")).unwrap(), save(REPAIRED));
    }
}

#[test]
fn a_linked_page_is_repaired_through_its_link() {
    let project = Project::with(&[("pages/home.html", BROKEN)]);
    symlink("pages/home.html", project.path("index.html")).unwrap();
    assert!(gate().fix(&project.index()).is_deliverable());
    assert!(project.path("index.html").is_symlink());
    assert_eq!(project.read("pages/home.html"), REPAIRED);
}

#[test]
fn an_edit_that_races_the_commit_wins() {
    let project = Project::with(&[("index.html", BROKEN)]);
    let report = fix_racing(&project, |page| fs::write(page, format!("{BROKEN}more")).unwrap());

    let summary = summary(&report);
    assert_eq!((summary.action, summary.reason), (Action::Fail, Some(Reason::CommitConflict)));
    assert_eq!((summary.staged_patch_count, summary.committed_patch_count), (1, 0));
    assert_eq!((report.repair(), &*summary.committed_repair_rules), (None, &[][..]));
    assert!(report.block_message().unwrap().contains("changed while it was being repaired"));
    assert_eq!(project.read("index.html"), format!("{BROKEN}more"));
    assert_eq!(project.names(), ["index.html"]);
}

#[test]
fn a_file_that_was_deleted_meanwhile_stays_deleted() {
    let project = Project::with(&[("index.html", BROKEN)]);
    let report = fix_racing(&project, |page| fs::remove_file(page).unwrap());
    assert!(!report.is_deliverable());
    assert!(project.names().is_empty());
}

#[test]
fn a_link_that_takes_the_place_of_the_file_is_not_written_through() {
    let outside = Project::with(&[("other.html", BROKEN)]);
    let (project, target) = (Project::with(&[("index.html", BROKEN)]), outside.path("other.html"));
    let report = fix_racing(&project, move |page| {
        fs::remove_file(&page).unwrap();
        symlink(&target, page).unwrap();
    });
    assert_eq!(summary(&report).reason, Some(Reason::CommitConflict));
    assert_eq!(outside.read("other.html"), BROKEN);
}

#[test]
fn pages_that_share_a_broken_script_can_be_fixed_at_once() {
    let page = "<script src=app.js></script>";
    let script = "const state = 'ready\";\n";
    let project = Project::with(&[("a.html", page), ("b.html", page), ("app.js", script)]);
    let both_have_read = Arc::new(Barrier::new(2));
    std::thread::scope(|scope| {
        for name in ["a.html", "b.html"] {
            let (candidate, barrier) = (project.page(name), both_have_read.clone());
            scope.spawn(move || {
                // The second reading ends the first check.
                let clock = move |reading| {
                    if reading == 1 {
                        barrier.wait();
                    }
                    Duration::ZERO
                };
                assert_eq!(summary(&gate_on(clock).fix(&candidate)).action, Action::Allow);
            });
        }
    });
    assert_eq!(project.read("app.js"), "const state = 'ready';\n");
    assert_eq!(project.names(), ["a.html", "app.js", "b.html"]);
}

#[test]
fn a_read_only_file_or_folder_is_changed_only_by_root() {
    for (name, mode) in [("index.html", 0o444), ("", 0o555)] {
        let project = Project::with(&[("index.html", BROKEN)]);
        fs::set_permissions(project.path(name), Permissions::from_mode(mode)).unwrap();
        let report = gate().fix(&project.index());
        let expected =
            if is_root() { (None, REPAIRED) } else { (Some(Reason::CommitFailed), BROKEN) };
        assert_eq!((summary(&report).reason, &*project.read("index.html")), expected);
        assert_eq!(project.path(name).metadata().unwrap().mode() & 0o777, mode);
        fs::set_permissions(project.path(name), Permissions::from_mode(0o700)).unwrap();
    }
}

#[test]
fn a_page_from_memory_never_changes_the_disk() {
    let script = "const state = 'ready\";\n";
    let project = Project::with(&[("index.html", BROKEN), ("app.js", script)]);
    let with = |page: &str| -> Candidate { project.index().with_page_bytes(page) };
    assert_eq!(gate().fix(&with(BROKEN)).repair().unwrap().after, REPAIRED.as_bytes());
    assert!(!gate().fix(&with("<script src=app.js></script>")).is_deliverable());
    assert_eq!([project.read("index.html"), project.read("app.js")], [BROKEN, script]);
}

#[test]
fn only_temporaries_that_nobody_holds_are_removed() {
    let names = ["sub/.pagegate-dead.tmp", ".pagegate-live.tmp", ".pagegate-notes", "other.tmp"];
    let project = Project::with(&names.map(|name| (name, "")));
    let live = File::open(project.path(names[1])).unwrap();
    live.lock().unwrap();
    remove_stale_temporaries(project.path(""));
    assert_eq!(names.map(|name| project.path(name).exists()), [false, true, true, true]);
}

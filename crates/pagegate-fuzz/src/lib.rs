//! What must hold for the check and the repair of any file.
//!
//! `page` and `code` take any bytes. `repair` damages the rules' own examples, so that most of its
//! inputs reach the judge. They need a nightly toolchain and `cargo install cargo-fuzz --locked`.
//! The parser runs on a stack of its own, which AddressSanitizer cannot follow. In this folder:
//!
//! ```sh
//! cargo +nightly fuzz run --fuzz-dir . --sanitizer none page -- -dict=tokens.dict -max_total_time=300
//! cargo +nightly fuzz run --fuzz-dir . --sanitizer none code -- -dict=tokens.dict -max_total_time=300
//! cargo +nightly fuzz run --fuzz-dir . --sanitizer none repair -- -max_len=27 -max_total_time=300
//! ```

use pagegate_core::{
    Cache, Engine, Goal, MAX_FEEDBACK_CHARACTERS, MemoryFiles, Obstacle, Report, Selection,
    Settings, StoppedClock,
};

pub fn check_invariants(name: &str, bytes: &[u8]) {
    let report = preview(name, bytes);
    assert_ne!(report.obstacle(), Some(Obstacle::InternalError));
    assert!(report.feedback().is_none_or(|it| it.chars().count() <= MAX_FEEDBACK_CHARACTERS));
    for diagnostic in report.diagnostics() {
        assert_ne!(diagnostic.code, "JS_CHECKER_ERROR");
        assert!(!diagnostic.message.contains(char::is_control));
        assert!(
            (diagnostic.line, diagnostic.column) <= (diagnostic.end_line, diagnostic.end_column)
        );
    }
    for deliberation in report.deliberations() {
        let source = report.source(&deliberation.file).expect("the file was checked");
        assert!(
            deliberation.readings.iter().all(|reading| source.is_char_boundary(reading.offset))
        );
    }
    if let Some(repair) = report.repair() {
        assert!(repair.patches.iter().map(|patch| patch.characters).sum::<usize>() <= 32);
        assert!(preview(name, &repair.after).outcome().is_sound());
    }
}

fn preview(name: &str, bytes: &[u8]) -> Report {
    let mut files = MemoryFiles::default();
    files.insert(name, bytes);
    let engine =
        Engine { settings: &Settings::default(), host: &StoppedClock, cache: &Cache::default() };
    engine.run(&files, &Selection { entry: name.into(), related: Vec::new() }, Goal::Preview)
}

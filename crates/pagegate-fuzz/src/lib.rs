//! What must hold for the check of any file.

use pagegate_syntax::{FaultCode, SourceFile, check};

pub fn check_invariants(file: SourceFile) {
    let files = [file];
    let text = files[0].text();
    let verdict = check(&files);
    for fault in verdict.faults.iter().chain(&verdict.limits) {
        assert_ne!(fault.code, FaultCode::JsCheckerError);
        assert!(!fault.message.contains(char::is_control));
        for span in fault.labels.iter().map(|label| &label.span).chain([&fault.span]) {
            assert!(text.as_str().get(span.clone()).is_some(), "{fault:?}");
        }
    }
    assert!(verdict.diagnostics(&files).iter().all(|it| it.line >= 1 && it.column >= 1));
    assert!(text.patched(&[]).is_none_or(|bytes| bytes == text.bytes()));
}

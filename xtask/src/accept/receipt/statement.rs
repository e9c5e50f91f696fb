//! A receipt for tools: an in-toto statement with the test-result predicate. It is unsigned.

use serde_json::{Value, json};

use super::{Receipt, Status};
use crate::{
    accept::{build::Origin, folder::REPORT},
    files::FileDigest,
};

impl Receipt {
    /// `report` is `report.json`, which holds all that the predicate has no field for.
    pub(in crate::accept) fn to_statement(&self, report: &[u8]) -> Value {
        let report = &FileDigest::new(REPORT, report);
        let file = |file: &FileDigest| descriptor(&file.path, &file.sha256);
        // A statement needs a subject. Where nothing was deployed, it can only be the refusal.
        let subject = self.build.as_ref().map(|build| descriptor("pagegate", &build.sha256));
        let mut subjects = vec![subject.unwrap_or_else(|| file(report))];
        if let (Some(build), Some(source)) = (&self.build, &self.source_before)
            && matches!(build.origin, Origin::Built { .. })
            && self.source_stable
            && source.dirty == Some(false)
        {
            subjects.push(json!({ "name": "source", "digest": { "gitCommit": source.commit } }));
        }

        let dataset = self.real.as_ref().map(|real| &real.dataset);
        let inputs = self.manifest.iter().chain(dataset).chain(&self.fixtures).chain([report]);
        let tests = |passed: bool| -> Vec<&str> {
            let cases = self.cases.iter().filter(|case| case.passed == passed);
            cases.map(|case| case.id.as_str()).collect()
        };
        json!({
            "_type": "https://in-toto.io/Statement/v1",
            "subject": subjects,
            "predicateType": "https://in-toto.io/attestation/test-result/v0.1",
            "predicate": {
                // The predicate has no word for `BLOCKED`, and `WARNED` would read as a pass.
                "result": if self.status == Status::Pass { "PASSED" } else { "FAILED" },
                "configuration": inputs.map(file).collect::<Vec<_>>(),
                "passedTests": tests(true),
                "failedTests": tests(false),
            },
        })
    }
}

fn descriptor(name: &str, sha256: &str) -> Value {
    json!({ "name": name, "digest": { "sha256": sha256 } })
}

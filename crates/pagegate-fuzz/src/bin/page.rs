#![no_main]

use pagegate_syntax::SourceFile;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    pagegate_fuzz::check_invariants(SourceFile::page("index.html", bytes.to_vec()));
});

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    pagegate_fuzz::check_invariants("index.html", bytes);
});

#![no_main]

const NAMES: [&str; 7] = ["a.js", "a.mjs", "a.cjs", "a.jsx", "a.ts", "a.d.ts", "a.tsx"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((&choice, code)) = bytes.split_last() {
        let name = NAMES[usize::from(choice) % NAMES.len()];
        pagegate_fuzz::check_invariants(name, code);
    }
});

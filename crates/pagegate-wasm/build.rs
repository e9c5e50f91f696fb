/// With the stack first in memory, its overflow is a trap. The host gives the memory, and so says
/// how far it may grow; `packages/npm/src/instance.js` has the same initial size.
const LINKER_ARGUMENTS: [&str; 4] =
    ["--stack-first", "-zstack-size=4194304", "--import-memory", "--initial-memory=8388608"];

fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        for argument in LINKER_ARGUMENTS {
            println!("cargo::rustc-link-arg-cdylib={argument}");
        }
    }
}

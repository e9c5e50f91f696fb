/** What a bundler makes of `pagegate/pagegate.wasm`, for `init`. */
declare const source: import("./index.js").WasmSource;
export default source;

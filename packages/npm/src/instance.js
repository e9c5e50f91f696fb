// One instance of the WebAssembly module. `crates/pagegate-wasm` is the other side.

/**
 * @typedef {string | Uint8Array} Content
 * @typedef {{ index: number, isText: boolean }} Buffer
 * @typedef {{ given: number } | { made: Buffer }} File
 * @typedef {{ verdict: import("./types.js").Verdict, files: Record<string, File> }} Answer
 * @typedef {{ verdict: Answer["verdict"], files: Record<string, Content> } | { misuse: string }} Response
 * @typedef {Record<"add_buffer" | "answer" | "buffer_start" | "buffer_length" | "drop_buffers", (argument?: number) => number>} Exports
 */

const PAGE_BYTES = 64 * 1024;
const INITIAL_BYTES = 8 * 1024 * 1024;
const SCRATCH_BYTES = 2 * 1024 * 1024;

const host = {
  monotonic_milliseconds: () => performance.now(),
  epoch_milliseconds: () => Date.now(),
  random_bits: () => crypto.getRandomValues(new BigUint64Array(1))[0],
};

export class Instance {
  #memory;
  #exports;
  #encoder = new TextEncoder();
  #scratch = new Uint8Array(SCRATCH_BYTES);
  #decoder = new TextDecoder("utf-8", { ignoreBOM: true });

  /**
   * @param {WebAssembly.Module} module
   * @param {number} mostBytes
   */
  static async start(module, mostBytes) {
    const memory = new WebAssembly.Memory({
      initial: INITIAL_BYTES / PAGE_BYTES,
      maximum: mostBytes / PAGE_BYTES,
    });
    const { exports } = await WebAssembly.instantiate(module, { host, env: { memory } });
    return new Instance(memory, /** @type {Exports} */ (exports));
  }

  /**
   * @param {WebAssembly.Memory} memory
   * @param {Exports} exports
   */
  constructor(memory, exports) {
    this.#memory = memory;
    this.#exports = exports;
  }

  /** Memory never shrinks. */
  get bytes() {
    return this.#memory.buffer.byteLength;
  }

  /**
   * If this throws, the instance must not be used again.
   * @param {object} request
   * @param {Content[]} contents
   * @returns {Response}
   */
  call(request, contents, { sendsFiles = true } = {}) {
    for (const content of contents) this.#add(sendsFiles ? content : "");
    this.#add(JSON.stringify(request));
    const last = this.#exports.answer() - 1;
    /** @type {{ answer: Answer } | { misuse: string }} */
    const response = JSON.parse(this.#decoder.decode(this.#view(last)));
    if ("misuse" in response) {
      this.#exports.drop_buffers();
      return response;
    }
    const files = Object.entries(response.answer.files).map(([name, file]) => {
      if ("given" in file) return [name, contents[file.given]];
      const bytes = this.#view(file.made.index);
      return [name, file.made.isText ? this.#decoder.decode(bytes) : bytes.slice()];
    });
    this.#exports.drop_buffers();
    return { verdict: response.answer.verdict, files: Object.fromEntries(files) };
  }

  /** @param {Content} content */
  #add(content) {
    const bytes = typeof content === "string" ? this.#encode(content) : content;
    const start = this.#exports.add_buffer(bytes.length);
    new Uint8Array(this.#memory.buffer).set(bytes, start);
  }

  /**
   * Node encodes three times as fast into bytes that are there already.
   * @param {string} text
   */
  #encode(text) {
    const { read, written } = this.#encoder.encodeInto(text, this.#scratch);
    return read === text.length ? this.#scratch.subarray(0, written) : this.#encoder.encode(text);
  }

  /** @param {number} index */
  #view(index) {
    const { buffer_start, buffer_length } = this.#exports;
    return new Uint8Array(this.#memory.buffer, buffer_start(index), buffer_length(index));
  }
}

// The package's functions, over whichever way a runtime has to load the module.

import { Instance } from "./instance.js";
import { toRequest } from "./request.js";

/** @typedef {import("./index.js").WasmSource} WasmSource */

/** An instance that has grown past this is dropped, to give its memory back. */
const MOST_KEPT_BYTES = 64 * 1024 * 1024;

/**
 * @param {() => Promise<WasmSource>} load
 * @param {number} mostBytes how far the module's memory may grow
 */
export function createGate(load, mostBytes = 2 ** 31) {
  /** @type {WebAssembly.Module | undefined} */
  let module;
  /** @type {Instance | undefined} */
  let idle;
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();

  /**
   * Calls take turns, so that any number of them share one instance.
   * @template T
   * @param {() => Promise<T>} work
   */
  function inTurn(work) {
    const done = queue.then(work);
    queue = done.catch(() => {});
    return done;
  }

  async function takeInstance() {
    module ??= await compile(load);
    const instance = idle ?? (await Instance.start(module, mostBytes));
    idle = undefined;
    return instance;
  }

  /**
   * @param {object} request
   * @param {import("./instance.js").Content[]} contents
   */
  async function respond(request, contents) {
    const instance = await takeInstance();
    try {
      const response = instance.call(request, contents);
      if (instance.bytes <= MOST_KEPT_BYTES) idle = instance;
      return response;
    } catch (error) {
      const failure = `the page is too deep or too large for WebAssembly here (${error})`;
      return (await takeInstance()).call({ ...request, failure }, contents, { sendsFiles: false });
    }
  }

  /** @type {(verb: string, input: unknown, options: unknown) => Promise<object>} */
  async function call(verb, input, options) {
    const { request, contents } = toRequest(verb, input, options);
    const response = await inTurn(() => respond(request, contents));
    if ("misuse" in response) throw new TypeError(response.misuse);
    const { verdict, files } = response;
    return { ...verdict, page: verdict.entry === null ? null : files[verdict.entry], files };
  }

  return {
    /** @type {(input: unknown, options?: unknown) => Promise<object>} */
    check: (input, options) => call("check", input, options),
    /** @type {(input: unknown, options?: unknown) => Promise<object>} */
    fix: (input, options) => call("fix", input, options),
    /** @type {(source?: WasmSource | PromiseLike<WasmSource>) => Promise<void>} */
    init: (source) =>
      inTurn(async () => {
        module ??= await compile(() => source ?? load());
      }),
  };
}

/** @param {() => WasmSource | PromiseLike<WasmSource>} load */
async function compile(load) {
  try {
    const source = await load();
    if (source instanceof WebAssembly.Module) return source;
    if (!("arrayBuffer" in source)) return await WebAssembly.compile(source);
    if (!source.ok) throw new Error(`${source.url} answered ${source.status}`);
    return await WebAssembly.compile(await source.arrayBuffer());
  } catch (cause) {
    const advice =
      "keep pagegate out of the bundle (external, or Vite's optimizeDeps.exclude), or pass the file to init()";
    throw new Error(`cannot load pagegate.wasm (${cause}); ${advice}`, { cause });
  }
}

import type { Options, Verdict } from "./types.js";

export type * from "./types.js";

/** Bytes are decoded as a browser decodes a file. A string is taken as it is. */
export type Content = string | Uint8Array;

/** A page, a page with its files, or a model's whole reply. */
export type Input<C extends Content = Content> =
  | C
  | { html: C }
  | { files: Record<string, C> | Map<string, C>; entry?: string }
  | { reply: Content };

/** A file comes back in the type that it was given in. Those of a reply are strings. */
export type Result<C extends Content = string> = Verdict & {
  /** Every file, the page included, each repaired if it was. */
  files: Record<string, C>;
} & (
    | {
        ok: true;
        /** The page, repaired if it was. */
        page: C;
      }
    | {
        ok: false;
        /** The page as it was given. Null if a reply has none. */
        page: C | null;
        feedback: string;
      }
  );

/** Keeps a literal's type from claiming that the page is unchanged. */
export type Widened<C> = C extends string ? string : ReturnType<Uint8Array["slice"]>;

/** The form of `fix` and `check`. */
export interface Call {
  (input: { reply: Content }, options?: Options): Promise<Result<string>>;
  <C extends Content>(input: Input<C>, options?: Options): Promise<Result<Widened<C>>>;
}

/**
 * Repairs a page if it has exactly one right repair, and says whether it can be delivered.
 * A broken page is a result. Only a wrong argument rejects, with a `TypeError`.
 */
export const fix: Call;

/** The same, but it repairs nothing: a page that `fix` would repair is `fixable`, and not `ok`. */
export const check: Call;

export type WasmSource = WebAssembly.Module | Response | BufferSource;

/**
 * Loads the module now, which the first call would otherwise do. Give it `pagegate/pagegate.wasm`
 * if a bundler does not carry that file along.
 */
export function init(source?: WasmSource | PromiseLike<WasmSource>): Promise<void>;

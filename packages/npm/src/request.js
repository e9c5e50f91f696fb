// Turns a call's arguments into JSON, and the files that travel beside it.

/**
 * @param {string} verb
 * @param {unknown} input
 * @param {unknown} options
 */
export function toRequest(verb, input, options) {
  /** @type {import("./instance.js").Content[]} */
  const contents = [];
  /** @type {(value: unknown, name: string) => import("./instance.js").Buffer} */
  const attach = (value, name) => {
    if (!isContent(value)) throw wrong(name, "a string or a Uint8Array", value);
    return { index: contents.push(value) - 1, isText: typeof value === "string" };
  };

  const fields = isContent(input)
    ? [["html", input]]
    : entries(input, "input", "a page, or an object with html, files or reply");
  const { html, files, entry, reply, ...others } = Object.fromEntries(fields);
  if (entry != null && typeof entry !== "string") throw wrong("entry", "a string", entry);
  /** @type {(file: [string, unknown]) => [string, unknown]} */
  const attachFile = ([name, value]) => [name, attach(value, `files[${JSON.stringify(name)}]`)];
  const request = {
    verb,
    html: html == null ? null : attach(html, "html"),
    reply: reply == null ? null : attach(reply, "reply"),
    files: files == null ? null : Object.fromEntries(entries(files, "files").map(attachFile)),
    entry,
    options: toJson({ ...others, ...Object.fromEntries(entries(options ?? {}, "options")) }, ""),
  };
  return { request, contents };
}

/**
 * Unlike `JSON.stringify`, this drops nothing in silence.
 * @param {unknown} value
 * @param {string} path
 * @returns {unknown}
 */
function toJson(value, path, depth = 0) {
  if (value === null || typeof value === "boolean" || Number.isFinite(value)) return value;
  if (typeof value === "string") return value.toWellFormed();
  // No option goes this deep, and a cycle must end.
  if (depth > 2) throw wrong(path, "a string or a number", value);
  if (Array.isArray(value)) return value.map((it, at) => toJson(it, `${path}[${at}]`, depth + 1));
  const given = entries(value, path, "a JSON value").filter(([, it]) => it !== undefined);
  return Object.fromEntries(
    given.map(([key, it]) => [key, toJson(it, path ? `${path}.${key}` : key, depth + 1)]),
  );
}

/**
 * @param {unknown} value
 * @param {string} name
 * @returns {[string, unknown][]}
 */
function entries(value, name, expected = "an object") {
  if (kindOf(value) === "Map") return [.../** @type {Map<string, unknown>} */ (value)];
  if (kindOf(value) === "Object") return Object.entries(/** @type {object} */ (value));
  throw wrong(name, expected, value);
}

/**
 * @param {unknown} value
 * @returns {value is import("./instance.js").Content}
 */
function isContent(value) {
  return typeof value === "string" || kindOf(value) === "Uint8Array";
}

/**
 * Unlike `instanceof`, this knows the values of another realm, such as a test runner's.
 * @param {unknown} value
 */
function kindOf(value) {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

/**
 * @param {string} name
 * @param {string} expected
 * @param {unknown} value
 */
function wrong(name, expected, value) {
  return new TypeError(`${name}: expected ${expected}, not ${kindOf(value)}`);
}

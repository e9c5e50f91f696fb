// The probes look at a frame from outside, so that they add no name to it.

/** @typedef {Window & typeof globalThis & Record<string, any>} Frame */

/** @param {(frame: Frame) => unknown} probe */
export async function inFreshFrame(probe) {
  const element = document.createElement("iframe");
  element.src = "/blank.html";
  await new Promise((resolve) => {
    // A document that is opened anew during its load event never fires another.
    element.onload = () => setTimeout(resolve);
    document.body.append(element);
  });
  try {
    await probe(/** @type {Frame} */ (element.contentWindow));
  } finally {
    element.remove();
  }
}

/**
 * Loads a page with one script in the frame, which keeps its globals. Unlike `tryScript`, this lets
 * the script see its page finish loading. Gives the first error, if there is one.
 * @param {Frame} frame
 * @param {string} url
 * @returns {Promise<string | undefined>}
 */
export function tryPageWith(frame, url) {
  return new Promise((resolve) => {
    frame.document.open();
    frame.addEventListener("error", (event) => resolve(event.message));
    frame.addEventListener("load", () => setTimeout(resolve));
    frame.document.write(`<!doctype html><body><script src="${url}"></script>`);
    frame.document.close();
  });
}

/**
 * Runs a classic script, and gives the error that stopped it, if one did.
 * @param {Frame} frame
 * @param {string} url
 * @returns {Promise<string | undefined>}
 */
export function tryScript(frame, url) {
  return new Promise((resolve) => {
    /** @param {string} [error] */
    const finish = (error) => {
      frame.removeEventListener("error", fail);
      resolve(error);
    };
    /** @param {ErrorEvent} event */
    const fail = (event) => finish(event.message);
    frame.addEventListener("error", fail);
    const script = frame.document.createElement("script");
    script.src = url;
    script.onload = () => finish();
    script.onerror = () => finish("not found");
    frame.document.head.append(script);
  });
}

/**
 * @param {Frame} frame
 * @param {string} url
 */
export async function runScript(frame, url) {
  const error = await tryScript(frame, url);
  if (error !== undefined) throw new Error(`${url}: ${error}`);
}

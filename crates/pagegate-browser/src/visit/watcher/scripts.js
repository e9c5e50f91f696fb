// Scripts that do not load.

import { after, apply, tell } from "./common.js";

export function watchScripts() {
  /** @type {WeakSet<EventTarget>} */
  const listenedTo = new WeakSet();
  for (const type of [HTMLScriptElement, Worker]) {
    after(type.prototype, "addEventListener", (self, [event]) => {
      if (event === "error" && self instanceof type) listenedTo.add(self);
    });
  }
  /** @param {HTMLScriptElement | Worker} loader */
  const isHandled = (loader) => listenedTo.has(loader) || loader.onerror !== null;

  /** @param {Event} event */
  const onError = ({ target: tag }) => {
    if (!(tag instanceof HTMLScriptElement)) return;
    const isModule = tag.type.trim().toLowerCase() === "module";
    const signal = { is: "scriptFailed", address: tag.src, isModule, isHandled: isHandled(tag) };
    const isLoaded = () => document.readyState === "complete";
    // Until the page has loaded, only a handler can count on a script that is `async`.
    if (!tag.hasAttribute("async") || signal.isHandled || tag.onload || isLoaded()) tell(signal);
    else document.addEventListener("readystatechange", () => isLoaded() && tell(signal));
  };
  addEventListener("error", onError, true);

  after(window, "Worker", (worker, [source, settings]) => {
    const address = new URL(source, document.baseURI).href;
    const signal = { is: "scriptFailed", address, isModule: settings?.type === "module" };
    /** @param {Event} event An error in the worker's code has a message. */
    const onError = (event) =>
      "message" in event || tell({ ...signal, isHandled: isHandled(worker) });
    apply(EventTarget.prototype.addEventListener, worker, ["error", onError]);
  });

  addEventListener("securitypolicyviolation", (event) => {
    const isInline =
      event.effectiveDirective === "script-src-elem" && event.blockedURI === "inline";
    if (isInline && event.disposition === "enforce") {
      tell({ is: "scriptForbidden", url: event.documentURI, line: event.lineNumber });
    }
  });
}

// Runs in each frame before the page's own code, and tells of what the DevTools protocol does not
// show. `log.rs` has the signals.

/**
 * @param {object} options
 * @param {string} options.key Marks the signals, and names the function that lets the page settle.
 * @param {string[]} options.globals The names that the page's host supplies.
 * @param {boolean} options.draws Whether WebGL is to draw.
 */
export default function watch({ key, globals, draws }) {
  const FEWEST_FRAMES = 3;
  const MOST_FRAMES = 8;
  const LONGEST_WAIT_FOR_FRAMES = 2000;

  const { apply, construct, defineProperty } = Reflect;
  const { stringify } = JSON;
  const { debug } = console;
  const now = performance.now.bind(performance);
  const nextFrame = requestAnimationFrame.bind(window);
  const { scheduler } = Object(window);
  const OwnPromise = Promise;
  /** Unlike a timer, this cannot be cleared by a page that clears them all.
   * @type {(delay: number) => Promise<void>} */
  const sleep = (delay) => scheduler.postTask(() => {}, { delay });

  /** A message in the console has its calls, and keeps its order among the errors.
   * @param {object} signal */
  const tell = (signal) => debug(key, stringify(signal));
  /** @param {string} what */
  const lacks = (what) => tell({ is: "lacks", what });

  /** Has `act` called after each call of a method, with its receiver, arguments and result.
   * @param {any} owner
   * @param {string} name
   * @param {(self: any, args: any[], result: any) => void} act */
  function after(owner, name, act) {
    if (!owner?.[name]) return;
    owner[name] = new Proxy(owner[name], {
      apply(method, self, args) {
        const result = apply(method, self, args);
        act(self, args, result);
        return result;
      },
      construct(type, args, newTarget) {
        const result = construct(type, args, newTarget);
        act(result, args, result);
        return result;
      },
    });
  }

  function watchScripts() {
    const handled = new WeakSet();
    for (const type of [HTMLScriptElement, Worker]) {
      after(type.prototype, "addEventListener", (self, [event]) => {
        if (event === "error" && self instanceof type) handled.add(self);
      });
    }
    /** @param {HTMLScriptElement | Worker} loader
     * @param {string} address */
    const failed = (loader, address) => {
      const isModule = "type" in loader && loader.type.trim().toLowerCase() === "module";
      const isHandled = handled.has(loader) || loader.onerror !== null;
      tell({ is: "scriptFailed", address, isModule, isHandled });
    };
    /** @param {Event} event */
    const onError = ({ target }) => {
      if (!(target instanceof HTMLScriptElement)) return;
      const report = () => failed(target, target.src);
      // Until the page has loaded, no code can count on a script that is `async`.
      if (!target.hasAttribute("async") || document.readyState === "complete") report();
      else
        document.addEventListener(
          "readystatechange",
          () => document.readyState === "complete" && report(),
        );
    };
    addEventListener("error", onError, true);
    after(window, "Worker", (worker, [address]) => {
      apply(EventTarget.prototype.addEventListener, worker, [
        "error",
        /** @param {Event} event */
        (event) => "message" in event || failed(worker, new URL(address, document.baseURI).href),
      ]);
    });
    addEventListener("securitypolicyviolation", (event) => {
      const { effectiveDirective, disposition, blockedURI, lineNumber } = event;
      if (
        effectiveDirective === "script-src-elem" &&
        disposition === "enforce" &&
        blockedURI === "inline"
      ) {
        tell({ is: "scriptForbidden", url: event.documentURI, line: lineNumber });
      }
    });
  }

  function watchShaders() {
    /** The shader that was compiled last, if it failed.
     * @type {{ type: number } | undefined} */
    let lastFailed;
    let failures = 0;
    /** @param {string} log
     * @param {string} source */
    const failed = (log, source) => {
      const [, number, text = log] = /ERROR: \d+:(\d+): (.*)/.exec(log) ?? [];
      const line = source.split("\n")[Number(number) - 1]?.trim() ?? "";
      failures += 1;
      tell({ is: "shaderFailed", log: text.replaceAll("\0", "").trim(), line });
    };
    for (const type of [window.WebGLRenderingContext, window.WebGL2RenderingContext]) {
      after(type?.prototype, "compileShader", (gl, [shader]) => {
        const type = gl.getShaderParameter(shader, gl.SHADER_TYPE);
        // A second try at once is a fallback, or a search for the limits of the machine.
        if (lastFailed?.type === type) {
          failures -= 1;
          tell({ is: "shaderRetried" });
        }
        const hasFailed = gl.getShaderParameter(shader, gl.COMPILE_STATUS) === false;
        lastFailed = hasFailed && !gl.isContextLost() ? { type } : undefined;
        if (lastFailed) failed(gl.getShaderInfoLog(shader), gl.getShaderSource(shader));
      });
      after(type?.prototype, "linkProgram", (gl, [program]) => {
        const hasFailed = gl.getProgramParameter(program, gl.LINK_STATUS) === false;
        tell({ is: "alive" });
        if (hasFailed && failures === 0 && !gl.isContextLost())
          failed(gl.getProgramInfoLog(program), "");
      });
    }
  }

  /** In software a frame can take many seconds, and a draw call throws nothing for what it draws. */
  function skipDrawing() {
    let hasSkipped = false;
    const skip = () => {
      if (!hasSkipped) tell({ is: "draws" });
      hasSkipped = true;
    };
    /** @param {any} owner */
    const mute = (owner) => {
      for (const name in owner) {
        if (/^(multiD|d)raw(Arrays|Elements|RangeElements)/.test(name)) owner[name] = skip;
      }
    };
    for (const type of [window.WebGLRenderingContext, window.WebGL2RenderingContext]) {
      mute(type?.prototype);
      after(type?.prototype, "getExtension", (_, __, extension) => mute(extension));
      for (const name of ["readPixels", "getBufferSubData"]) {
        after(type?.prototype, name, () => hasSkipped && lacks("what WebGL would have drawn"));
      }
    }
  }

  /** What users' browsers have, and this one does not. */
  function watchWants() {
    for (const name of globals.filter((name) => !(name in window))) {
      defineProperty(window, name, {
        configurable: true,
        get: () => lacks(`\`${name}\`, which its host supplies`),
        set: (value) => defineProperty(window, name, { value, writable: true, enumerable: true }),
      });
    }
    after(window, "WebSocket", (socket) =>
      socket.addEventListener("error", () => lacks("a WebSocket")),
    );
    after(XMLHttpRequest.prototype, "open", (_, args) => {
      if (args.length > 2 && !args[2]) tell({ is: "waits" });
    });
    const { getContext } = OffscreenCanvas.prototype;
    const hasWebGl = () => apply(getContext, new OffscreenCanvas(1, 1), ["webgl"]) !== null;
    for (const type of [HTMLCanvasElement, OffscreenCanvas]) {
      after(type.prototype, "getContext", (_, [kind], context) => {
        if (!context && /webgl/.test(kind) && !hasWebGl()) lacks("WebGL");
      });
    }
    after(Object(window).GPU?.prototype, "requestAdapter", () => lacks("WebGPU"));
    after(window.MediaDevices?.prototype, "getUserMedia", () => lacks("a camera or a microphone"));
    // A service worker has no part in a first visit.
    if (window.ServiceWorkerContainer) {
      ServiceWorkerContainer.prototype.register = () => new OwnPromise(() => {});
    }
  }

  function stayOnThePage() {
    const { preventDefault } = Event.prototype;
    Object(window).navigation?.addEventListener("navigate", (/** @type {any} */ event) => {
      if (event.destination.sameDocument || event.downloadRequest !== null) return;
      apply(preventDefault, event, []);
      tell({ is: "leaves" });
    });
  }

  /** Gives the page the same few frames on any machine, and gives the function that waits for them. */
  function rationFrames() {
    /** @type {Map<number, FrameRequestCallback>} */
    const pending = new Map();
    let framesLeft = MOST_FRAMES;
    let lastTime = -1;
    let isRunning = true;
    /** @param {number} id
     * @param {number} time */
    const run = (id, time) => {
      const callback = pending.get(id);
      if (!callback) return;
      if (time !== lastTime) isRunning = framesLeft-- > 0;
      lastTime = time;
      if (isRunning && pending.delete(id)) callback(time);
    };
    window.requestAnimationFrame = (callback) => {
      if (typeof callback !== "function") return nextFrame(callback);
      const id = nextFrame((time) => run(id, time));
      pending.set(id, callback);
      return id;
    };
    window.cancelAnimationFrame = (id) => void pending.delete(id);

    /** @param {number} milliseconds */
    return async (milliseconds) => {
      framesLeft = Math.max(framesLeft, FEWEST_FRAMES);
      for (const id of pending.keys()) nextFrame((time) => run(id, time));
      const timer = sleep(milliseconds);
      for (let frame = 0; frame < FEWEST_FRAMES; frame++) await new OwnPromise(nextFrame);
      await timer;
      const end = now() + LONGEST_WAIT_FOR_FRAMES;
      while (pending.size > 0 && framesLeft > 0 && now() < end) await new OwnPromise(nextFrame);
      // A rejection is reported in a task of its own.
      await sleep(1);
    };
  }

  // The protocol would describe each value that is logged, which a busy page could not afford.
  for (const name of ["log", "info", "debug", "warn", "table", "dir", "trace"]) {
    Object(console)[name] = () => {};
  }
  watchScripts();
  watchShaders();
  watchWants();
  if (!draws) skipDrawing();
  if (window !== window.top) return;
  stayOnThePage();
  const beat = () => {
    tell({ is: "alive" });
    sleep(250).then(beat);
  };
  beat();
  const settle = rationFrames();
  defineProperty(window, key, {
    /** Says whether the page shows text.
     * @param {number} milliseconds */
    value: async (milliseconds) => {
      await settle(milliseconds);
      // biome-ignore lint/performance/useDomNodeTextContent: only the text that is shown counts
      return document.body?.checkVisibility() === true && /\S/.test(document.body.innerText);
    },
  });
}

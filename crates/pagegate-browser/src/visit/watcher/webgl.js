// Shaders that do not compile, and the drawing that is left out.

import { after, lacks, tell } from "./common.js";

const CONTEXTS = [
  window.WebGLRenderingContext?.prototype,
  window.WebGL2RenderingContext?.prototype,
];

export function watchShaders() {
  /** The stages at which the latest try has failed: a type of shader, or linking. */
  const failing = new Set();
  const LINKING = 0;
  const unlinked = new WeakSet();
  /** @param {number} stage
   * @param {string} log
   * @param {string} source */
  const failed = (stage, log, source) => {
    const [, number, text = log] = /ERROR: \d+:(\d+): (.*)/.exec(log) ?? [];
    const line = source.split("\n")[Number(number) - 1]?.trim() ?? "";
    failing.add(stage);
    tell({ is: "shaderFailed", stage, log: text.replaceAll("\0", "").trim(), line });
  };
  /** @param {number} stage */
  const passed = (stage) => failing.delete(stage) && tell({ is: "shaderPassed", stage });

  for (const context of CONTEXTS) {
    after(context, "compileShader", (gl, [shader]) => {
      const stage = gl.getShaderParameter(shader, gl.SHADER_TYPE);
      if (gl.getShaderParameter(shader, gl.COMPILE_STATUS) !== false || gl.isContextLost())
        passed(stage);
      else failed(stage, gl.getShaderInfoLog(shader), gl.getShaderSource(shader));
    });
    after(context, "linkProgram", (gl, [program]) => {
      tell({ is: "alive" });
      if (gl.getProgramParameter(program, gl.LINK_STATUS) !== false || gl.isContextLost()) {
        unlinked.delete(program);
        passed(LINKING);
      } else {
        unlinked.add(program);
        if (failing.size === 0) failed(LINKING, gl.getProgramInfoLog(program), "");
      }
    });
    after(context, "useProgram", (_, [program]) => {
      if (unlinked.delete(program)) tell({ is: "failedShaderUsed" });
    });
  }
}

/** In software a frame can take many seconds, and a draw call throws nothing for what it draws. */
export function skipDrawing() {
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
  for (const context of CONTEXTS) {
    mute(context);
    after(context, "getExtension", (_, __, extension) => mute(extension));
    for (const name of ["readPixels", "getBufferSubData"]) {
      after(context, name, () => hasSkipped && lacks("what WebGL would have drawn"));
    }
  }
}

import { OwnPromise, sleep, tell } from "./common.js";

const FEWEST_FRAMES = 3;
const MOST_FRAMES = 8;
const LONGEST_WAIT_FOR_FRAMES = 2000;

const now = performance.now.bind(performance);
const nextFrame = requestAnimationFrame.bind(window);

/** Gives the page the same few frames on any machine, and gives the function that waits for them. */
export function rationFrames() {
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
    if (time !== lastTime) {
      isRunning = framesLeft-- > 0;
      // Long frames can follow each other with no task between them.
      tell({ is: "alive" });
    }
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

// What the watcher's parts share. All of it is taken before the page can replace it.

/** pagegate puts them in the place of this string. `key` marks the signals.
 * @type {{ key: string, globals: string[], draws: boolean }} */
export const options = JSON.parse("OPTIONS");

export const { apply, construct, defineProperty } = Reflect;
export const OwnPromise = Promise;
const { stringify } = JSON;
const { debug } = console;
const { scheduler } = Object(window);

/** Unlike a timer, this cannot be cleared by a page that clears them all.
 * @type {(delay: number) => Promise<void>} */
export const sleep = (delay) => scheduler.postTask(() => {}, { delay });

/** A message in the console has its calls, and keeps its order among the errors.
 * @param {object} signal One of those in `log.rs`. */
export const tell = (signal) => debug(options.key, stringify(signal));

/** @param {string} what */
export const lacks = (what) => tell({ is: "lacks", what });

/** Has `act` called after each call of a method, with its receiver, arguments and result.
 * @param {any} owner
 * @param {string} name
 * @param {(self: any, args: any[], result: any) => void} act */
export function after(owner, name, act) {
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

// What a probe reports, and how it reads an object's members.

/** Keys by their parts. See `Facts` in table.rs for how they are merged. */
export class Findings {
  /** @type {[string[], string][]} */
  seen = [];
  /** @type {string[][]} */
  presumed = [];

  /**
   * @param {string[]} key
   * @param {string} kind
   */
  see(key, kind = "yes") {
    this.seen.push([key, kind]);
  }

  /**
   * Reports members of `object`, less those that any object has.
   * @param {string} shape
   * @param {unknown} object
   * @param {string[]} names
   */
  seeMembers(shape, object, names = memberNames(object)) {
    this.see(["shape", shape]);
    for (const name of names) {
      if (shape === "{}" || !(name in {})) this.see(["member", shape, name], kindOf(object, name));
    }
  }

  /**
   * @param {string} shape
   * @param {string[]} names
   */
  presumeMembers(shape, names) {
    for (const name of names) if (!(name in {})) this.presumed.push(["member", shape, name]);
  }
}

/**
 * An object and its prototypes, nearest first.
 * @param {unknown} object
 * @returns {object[]}
 */
export function chainOf(object) {
  return object === null ? [] : [Object(object), ...chainOf(Object.getPrototypeOf(object))];
}

/** @param {unknown} object */
export function memberNames(object) {
  return chainOf(object).flatMap((link) => Object.getOwnPropertyNames(link));
}

/**
 * A member's value, or `undefined` if its getter throws.
 * @param {any} object
 * @param {string} name
 */
export function read(object, name) {
  try {
    return object[name];
  } catch {
    return undefined;
  }
}

/**
 * @param {unknown} object
 * @param {string} name
 */
export function kindOf(object, name) {
  const type = typeof read(object, name);
  if (type === "function") return type;
  return ["string", "number", "boolean"].includes(type) ? "primitive" : "other";
}

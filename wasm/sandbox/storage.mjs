// What outlives a reload. Each entry has its own key, so that two tabs on different examples lose nothing.

/** With the version of the format. */
const PREFIX = "flang-sandbox/1/";

/** What was written since the page was opened, which is all there is where the browser keeps nothing. */
const memory = new Map();

/**
 * @param {string} key
 * @returns {string | null}
 */
export function recall(key) {
  try {
    return memory.has(key) ? memory.get(key) : localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/**
 * Says whether the browser has kept it.
 *
 * @param {string} key
 * @param {string | null} value Null forgets the entry.
 */
export function keep(key, value) {
  memory.set(key, value);
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, value);
    return true;
  } catch {
    return false;
  }
}

/**
 * Tells of each entry that another tab changes.
 *
 * @param {(key: string) => void} listener
 */
export function watch(listener) {
  addEventListener("storage", ({ key }) => {
    if (!key?.startsWith(PREFIX)) return;
    memory.delete(key.slice(PREFIX.length));
    listener(key.slice(PREFIX.length));
  });
}

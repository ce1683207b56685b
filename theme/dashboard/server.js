// Asks the server for data, and paces the asking.

/** Ends the current pause. */
let endPause = () => {};

/**
 * @param {string} name
 * @param {Record<string, string | number>} [parameters]
 */
export async function get(name, parameters = {}) {
  const query = Object.entries(parameters).map(([key, value]) => {
    return `${key}=${encodeURIComponent(value)}`;
  });
  const reply = await fetch(`api/${name}?${query.join("&")}`).catch(() => {
    throw new Error("The dashboard's server does not answer. What you see may be out of date.");
  });
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}

/**
 * Calls `refresh` for ever, and each time waits the milliseconds that it returns.
 * @param {() => Promise<number>} refresh
 */
export async function poll(refresh) {
  const woken = new Promise((resolve) => {
    endPause = () => resolve(undefined);
  });
  const interval = await refresh();
  const rested = new Promise((resolve) => setTimeout(resolve, interval));
  await Promise.race([woken, rested]);
  void poll(refresh);
}

/** Polls again at once. */
export function wake() {
  endPause();
}

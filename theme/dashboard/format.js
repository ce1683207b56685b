// The server's data, and the few ways in which any of it is put on the page.

/**
 * @typedef {{command: string, passed: boolean, seconds: number, output: string[]}} Check
 * @typedef {{input_tokens: number, cached_tokens: number, output_tokens: number, cost: number | null}} Usage
 * @typedef {Usage & {iteration: number, story: string | null, seconds: number, failure: string | null,
 *   changed: boolean, commits: {hash: string, subject: string}[], checks: Check[], claimed: boolean,
 *   objections: string[], pushed: string | null}} Iteration
 * @typedef {{run: number, mode: string, state: string, verified: boolean, started: string}} Brief
 * @typedef {{of: string, items: {title: string, done: boolean}[]}} Progress
 * @typedef {Brief & Usage & {agent: string, model: string | null, branch: string | null, max: number,
 *   budget: number | null, reason: string, seconds: number, baseline: Check[], progress: Progress | null,
 *   iterations: Iteration[], busy_since: number | null, notes: string[]}} Run
 */

/**
 * Strings become text nodes, so nothing that an agent wrote is ever read as HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string | false | null)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  for (const child of children) if (child) made.append(child);
  return made;
}

/** @param {number} seconds */
export function duration(seconds) {
  const whole = Math.floor(seconds);
  /** @param {number} part */
  const padded = (part) => String(part % 60).padStart(2, "0");
  if (whole < 10) return `${Number(seconds.toFixed(1))}s`;
  if (whole < 60) return `${whole}s`;
  if (whole < 3600) return `${Math.floor(whole / 60)}m ${padded(whole)}s`;
  return `${Math.floor(whole / 3600)}h ${padded(Math.floor(whole / 60))}m`;
}

/** @param {number} amount */
export const dollars = (amount) => `$${amount.toFixed(amount > 0 && amount < 0.1 ? 3 : 2)}`;

/** @param {number} count */
export function compact(count) {
  if (count < 1000) return String(count);
  return count < 1e6 ? `${(count / 1e3).toFixed(1)}k` : `${(count / 1e6).toFixed(1)}M`;
}

/** @param {Usage} usage */
export const tokens = (usage) => usage.input_tokens + usage.cached_tokens + usage.output_tokens;

/** @param {string} time */
export const moment = (time) =>
  new Date(time)
    .toLocaleString(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" })
    .replaceAll(" ", "\u00a0");

/** @param {Brief} run */
export const isLive = (run) => run.state === "running" || run.state === "waiting";

/**
 * The class that colours a run's state.
 * @param {Brief} run
 */
export function tone({ state, verified }) {
  if (state === "running") return "live";
  if (state === "finished" || verified) return "good";
  return ["failed", "stalled", "blocked"].includes(state) ? "bad" : "warn";
}

/** @param {Iteration} step */
export const wentWrong = (step) =>
  step.failure !== null || step.objections.length > 0 || step.checks.some((check) => !check.passed);

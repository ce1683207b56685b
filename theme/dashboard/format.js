// The server's data, and how its numbers and times are put into words.

/**
 * @typedef {object} Check
 * @property {string} command
 * @property {boolean} passed
 * @property {number} seconds
 * @property {string[]} output
 * @property {number} [code]
 * @property {boolean} [reused]
 */

/**
 * @typedef {object} Usage
 * @property {number} input_tokens
 * @property {number} cached_tokens
 * @property {number} output_tokens
 * @property {number | null} cost
 */

/**
 * @typedef {object} Outcome
 * @property {number} iteration
 * @property {string | null} story
 * @property {number} seconds
 * @property {string | null} failure
 * @property {string} words
 * @property {boolean} changed
 * @property {{hash: string, subject: string}[]} commits
 * @property {string[]} uncommitted
 * @property {Check[]} checks
 * @property {Check[]} proofs
 * @property {{approved: boolean, text: string} | null} review
 * @property {boolean} claimed
 * @property {string[]} objections
 * @property {string[]} remarks
 * @property {string | null} pushed
 */

/** @typedef {Usage & Outcome} Iteration */

/**
 * A story or a task.
 * @typedef {object} Item
 * @property {string} title
 * @property {boolean} done
 * @property {"proven" | "reviewed" | "word"} [basis]
 * @property {string} [set_aside]
 * @property {string[]} [waits_for]
 */

/**
 * @typedef {object} Evidence
 * @property {string | null} story
 * @property {string | null} commit
 * @property {string} diff
 * @property {string | null} command
 * @property {string[]} output
 * @property {string[]} left_out
 * @property {string} words
 * @property {string} answer
 */

/**
 * @typedef {object} Objection
 * @property {number} number
 * @property {string} text
 * @property {Evidence} evidence
 * @property {string[]} criteria
 * @property {boolean} is_current whether `ralph accept` still takes its number
 */

/**
 * @typedef {object} Point
 * @property {string} tone
 * @property {string} text
 * @property {string | null} command
 * @property {string | null} aside
 * @property {string[]} items
 * @property {string | null} more
 * @property {string[]} output
 * @property {number | null} iteration
 */

/**
 * @typedef {object} Report
 * @property {string} subject
 * @property {string} reason
 * @property {{title: string, points: Point[]}[]} sections
 * @property {{advice: string, command: string}} next
 */

/** @typedef {{run: number, mode: string, state: string, tone: string, started: string}} Brief */

/**
 * @typedef {object} Details
 * @property {number} max
 * @property {number | null} budget
 * @property {number} seconds
 * @property {Usage} usage
 * @property {number} commits
 * @property {Check[]} baseline
 * @property {{of: string, items: Item[]} | null} progress
 * @property {Iteration[]} iterations
 * @property {boolean} busy whether the last iteration is unfinished
 * @property {{until: string, why: string} | null} wait
 * @property {Report} report
 * @property {Objection[]} objections
 * @property {{text: string, diff: string, evidence: Evidence}[]} allowed
 */

/** @typedef {Brief & Details} Run */

/** @param {number} part */
const twoDigits = (part) => String(part % 60).padStart(2, "0");

/** @param {number} seconds */
export function duration(seconds) {
  const whole = Math.floor(seconds);
  const minutes = Math.floor(whole / 60);
  if (whole < 10) return `${Number(seconds.toFixed(1))}s`;
  if (whole < 60) return `${whole}s`;
  if (minutes < 60) return `${minutes}m ${twoDigits(whole)}s`;
  return `${Math.floor(minutes / 60)}h ${twoDigits(minutes)}m`;
}

/** @param {number} amount */
export function dollars(amount) {
  const isSmall = amount > 0 && amount < 0.1;
  return `$${amount.toFixed(isSmall ? 3 : 2)}`;
}

/** @param {number} count */
export function compact(count) {
  if (count < 1000) return String(count);
  if (count < 1e6) return `${(count / 1e3).toFixed(1)}k`;
  return `${(count / 1e6).toFixed(1)}M`;
}

/** @param {Usage} usage */
export function tokens(usage) {
  return usage.input_tokens + usage.cached_tokens + usage.output_tokens;
}

/**
 * In the reader's time zone.
 * @param {string} time
 * @param {Intl.DateTimeFormatOptions} [more]
 */
export function moment(time, more) {
  const text = new Date(time).toLocaleString(undefined, {
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    ...more,
  });
  return text.replaceAll(" ", "\u00a0");
}

/** @param {Brief} run */
export function isLive(run) {
  return run.state === "running" || run.state === "waiting";
}

/** @param {Iteration} step */
export function wentWrong(step) {
  return (
    step.failure !== null ||
    step.objections.length > 0 ||
    step.review?.approved === false ||
    [...step.checks, ...step.proofs].some((check) => !check.passed)
  );
}

// One card for each iteration, newest first. A card is made once, and then only filled in.
import { changesFold } from "./diff.js";
import { draw, element, jumpTo, logLink, marked, part, prose, write } from "./dom.js";
import { compact, dollars, duration, isLive, tokens, wentWrong } from "./format.js";
import { pinOutput } from "./output.js";

/** @import { Check, Iteration, Run } from "./format.js" */

/**
 * @typedef {object} Card
 * @property {HTMLElement} article
 * @property {HTMLElement} story
 * @property {HTMLElement} summary
 * @property {HTMLElement} results
 * @property {HTMLElement} changes
 */

const PASSED = { tone: "good", mark: "✓", meaning: "passed" };
const FAILED = { tone: "bad", mark: "✗", meaning: "failed" };
const NOTE = { tone: "warn", mark: "!", meaning: "note" };
const COMMIT = { tone: "", mark: "+", meaning: "commit" };
const MOST_FILES = 20;

/** By iteration; 0 is the time before the first. @type {Map<number, Card>} */
const cards = new Map();
/** The failure that the reader last jumped to. @type {Element | undefined} */
let lastVisited;

export function clearIterations() {
  cards.clear();
  part("iterations").replaceChildren();
}

/**
 * @param {Run} run
 * @param {number} known how many of its iterations are as they were last time
 */
export function showIterations(run, known) {
  if (run.baseline.length > 0) {
    const { article, results } = cardFor(0);
    article.classList.toggle("failure", run.baseline.some((check) => !check.passed));
    draw(results, run.baseline, () => run.baseline.map((check) => checkRow(check, run.run, 0)));
  }
  for (const step of run.iterations.slice(known)) {
    const card = cardFor(step.iteration);
    const isOpen = run.busy && step === run.iterations.at(-1);
    const openSummary = isLive(run) ? "in progress" : "never finished";
    card.article.classList.toggle("failure", wentWrong(step));
    card.article.classList.toggle("unsaved", step.uncommitted.length > 0);
    write(card.story, step.story ? ` ${step.story}` : "");
    write(card.summary, isOpen ? openSummary : summary(step));
    draw(card.results, step, () => resultRows(step, run.run));
    const what = { run: run.run, iteration: step.iteration };
    const hasCommits = step.commits.length > 0;
    draw(card.changes, step.commits, () => (hasCommits ? [changesFold("Diff", what)] : []));
  }
  const count = failures().length;
  part("to-failure").hidden = count === 0;
  write(part("to-failure"), `Next failure (${count})`);
}

/** Goes down the page, and so back in time, and starts again after the oldest. */
export function jumpToFailure() {
  const all = failures();
  const index = all.findIndex((article) => article === lastVisited);
  const next = all[(index + 1) % all.length];
  lastVisited = next;
  if (next instanceof HTMLElement) jumpTo(next);
}

/** @param {number} iteration */
export function jumpToIteration(iteration) {
  const card = cards.get(iteration);
  if (card) jumpTo(card.article);
}

function failures() {
  return [...part("iterations").querySelectorAll(".failure")];
}

/** @param {number} iteration */
function cardFor(iteration) {
  const existing = cards.get(iteration);
  if (existing) return existing;
  const card = {
    article: element("article", ""),
    story: element("span", ""),
    summary: element("small", ""),
    results: element("ul", "marks"),
    changes: element("div", ""),
  };
  const name = iteration > 0 ? `Iteration ${iteration}` : "Before the first iteration";
  const title = element("div", "", element("h3", "", name, card.story), card.summary);
  const header = element("header", "", title, iteration > 0 && outputButton(iteration));
  card.article.append(header, card.results, card.changes);
  card.article.tabIndex = -1;
  part("iterations").prepend(card.article);
  cards.set(iteration, card);
  return card;
}

/** @param {number} iteration */
function outputButton(iteration) {
  const button = element("button", "", "Output");
  button.ariaLabel = `Output of iteration ${iteration}`;
  button.addEventListener("click", () => pinOutput(iteration));
  return button;
}

/** @param {Iteration} step */
function summary(step) {
  const parts = [duration(step.seconds)];
  if (tokens(step) > 0) parts.push(`${compact(tokens(step))} tokens`);
  if (step.cost !== null) parts.push(dollars(step.cost));
  if (!step.changed) parts.push("nothing changed");
  else if (step.commits.length === 0) parts.push("nothing committed");
  if (step.claimed) parts.push(wentWrong(step) ? "claim refused" : "claimed done");
  if (step.pushed) parts.push(`pushed to ${step.pushed}`);
  return parts.join(" · ");
}

/**
 * @param {Iteration} step
 * @param {number} run
 */
function resultRows(step, run) {
  const { iteration, review } = step;
  const rows = [];
  for (const { hash, subject } of step.commits) {
    rows.push(marked(COMMIT, element("code", "", hash), ` ${subject}`));
  }
  if (step.uncommitted.length > 0) {
    rows.push(marked(NOTE, `uncommitted: ${someOf(step.uncommitted)}`));
  }
  for (const check of step.checks) rows.push(checkRow(check, run, iteration));
  for (const proof of step.proofs) rows.push(checkRow(proof, run, iteration, "proof "));
  if (review?.approved) rows.push(marked(PASSED, "the review approves"));
  else if (review) rows.push(marked(FAILED, `the review does not approve: ${review.text}`));
  if (step.failure) rows.push(marked(FAILED, `the agent did not finish: ${step.failure}`));
  for (const objection of step.objections) rows.push(marked(FAILED, ...prose(objection)));
  for (const remark of step.remarks) rows.push(marked(NOTE, ...prose(remark)));
  if (step.words && !step.changed) rows.push(marked(NOTE, `the agent said: ${step.words}`));
  return rows;
}

/** @param {string[]} files */
function someOf(files) {
  const shown = files.slice(0, MOST_FILES).join(", ");
  return files.length > MOST_FILES ? `${shown} and ${files.length - MOST_FILES} more` : shown;
}

/**
 * @param {Check} check
 * @param {number} run
 * @param {number} iteration
 */
function checkRow(check, run, iteration, label = "") {
  let facts = check.reused ? "passed earlier, on the same files" : duration(check.seconds);
  if (check.code !== undefined) facts += ` · exit code ${check.code}`;
  const content = [label, element("code", "", check.command), element("small", "", ` ${facts} `)];
  if (check.passed) return marked(PASSED, ...content);
  const output = check.output.length > 0 && element("pre", "", check.output.join("\n"));
  return marked(FAILED, ...content, logLink("Whole log", "checks", run, iteration), output);
}

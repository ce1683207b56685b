// Polls the server, and redraws the parts of the page whose data has changed.
import { charts } from "./chart.js";
import { element, isLive } from "./format.js";
import * as views from "./views.js";

/** @import { Brief, Run } from "./format.js" */

const LIVE_INTERVAL = 500;
const IDLE_INTERVAL = 2000;
const MOST_LINES = 2000;

/** What each part was last drawn from. @type {Map<string, string>} */
const drawn = new Map();
/** @type {{key: string, runs: Brief[]}} */
let list = { key: "", runs: [] };
/** The iteration whose output the reader has chosen. @type {number | undefined} */
let pinned;
let output = { key: "", next: 0 };
/** Ends the pause between two polls. */
let wake = () => {};

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Leaves a part alone while its data stays the same, so that selection and focus survive.
 * @param {string} id
 * @param {unknown} data
 * @param {() => (Node | string)[]} view
 */
function draw(id, data, view) {
  const key = JSON.stringify(data);
  if (drawn.get(id) !== key) part(id).replaceChildren(...view());
  drawn.set(id, key);
}

/**
 * @param {string} id
 * @param {string} text
 */
const write = (id, text) => draw(id, text, () => [text]);

/** @param {string} path */
async function get(path) {
  const reply = await fetch(`api/${path}`).catch(() => {
    throw new Error("The dashboard's server does not answer. What you see may be out of date.");
  });
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}

/** @param {number} [iteration] */
function pin(iteration) {
  pinned = iteration;
  part("output").focus();
  wake();
}

/** @param {Run} run */
async function showOutput(run) {
  const latest = run.iterations.at(-1)?.iteration ?? 0;
  const iteration = pinned ?? latest;
  const key = `${run.run} ${run.started} ${iteration}`;
  const from = key === output.key ? output.next : 0;
  /** @type {{lines: {kind: string, text: string}[], next: number}} */
  const { lines, next } = await get(`output?run=${run.run}&iteration=${iteration}&from=${from}`);
  const pane = part("output");
  if (key !== output.key || next < from) pane.replaceChildren();
  output = { key, next };
  const wasAtEnd = pane.scrollHeight - pane.scrollTop - pane.clientHeight < 24;
  pane.append(...lines.slice(-MOST_LINES).map(({ kind, text }) => element("div", kind, text)));
  for (let extra = pane.childElementCount - MOST_LINES; extra > 0; extra--) pane.firstElementChild?.remove();
  if (wasAtEnd) pane.scrollTop = pane.scrollHeight;
  write("output-title", iteration > 0 ? `Iteration ${iteration}` : "Before the first iteration");
  part("follow").hidden = pinned === undefined;
}

/** @param {Run} run */
function showRun(run) {
  const { iterations, baseline, progress, notes, state, reason, busy_since: busySince } = run;
  const finished = busySince === null ? iterations : iterations.slice(0, -1);
  const story = (isLive(run) && iterations.at(-1)?.story) || null;
  draw("state", [state, reason, iterations.length, story], () => views.state(run));
  draw("facts", run, () => views.facts(run));
  draw("progress", [progress, story], () => views.progress(progress, story));
  draw("charts", finished, () => charts(finished));
  draw("iterations", [iterations, baseline, busySince, state], () => views.iterations(run, pin));
  draw("notes", notes, () => views.notes(notes));
}

/** Returns whether the run on show is live. */
async function refresh() {
  const chosen = /^#(\d{1,9})$/.exec(location.hash)?.[1] ?? "";
  /** @type {{project: string, latest: Brief | null, run: Run | null}} */
  const { project, latest, run } = await get(`run?run=${chosen}`);
  const key = JSON.stringify(latest);
  if (key !== list.key) list = { key, runs: await get("runs") };
  draw("runs", [list.runs, run?.run], () => views.runList(list.runs, run?.run));
  write("project", `Ralph · ${project}`);
  write("title", run ? `Run ${run.run}` : chosen ? `There is no run ${chosen}` : "No runs yet");
  write("subject", run ? views.subject(run) : "");
  document.title = run ? `${run.state} · ${project} · Ralph` : `${project} · Ralph`;
  part("empty").hidden = latest !== null;
  part("run").hidden = run === null;
  if (!run) return false;
  showRun(run);
  await showOutput(run);
  return isLive(run);
}

async function poll() {
  const woken = new Promise((resolve) => (wake = () => resolve(undefined)));
  let [interval, trouble] = [IDLE_INTERVAL, ""];
  try {
    if (await refresh()) interval = LIVE_INTERVAL;
  } catch (error) {
    trouble = error instanceof Error ? error.message : String(error);
  }
  write("trouble", trouble);
  part("trouble").hidden = !trouble;
  void Promise.race([woken, new Promise((resolve) => setTimeout(resolve, interval))]).then(poll);
}

part("follow").addEventListener("click", () => pin());
addEventListener("hashchange", () => {
  pinned = undefined;
  scrollTo(0, 0);
  wake();
});
void poll();

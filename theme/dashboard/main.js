// Follows the chosen run, or the latest, and hands it to each part of the page.
import { showCharts } from "./chart.js";
import { drawRows, element, keepingPlace, part, write } from "./dom.js";
import { isLive, moment } from "./format.js";
import { clearIterations, jumpToFailure, showIterations } from "./iterations.js";
import { pinOutput, showOutput, unpinOutput } from "./output.js";
import { jumpToStory, showProgress } from "./progress.js";
import { showReport } from "./report.js";
import { showReview } from "./review.js";
import { get, poll, wake } from "./server.js";

/** @import { Brief, Run } from "./format.js" */
/** @typedef {{project: string, latest: Brief | null, run: Run | null}} Reply */

const LIVE_INTERVAL = 500;
const IDLE_INTERVAL = 2000;

/** The run on the page, with all its iterations. @type {Run | null} */
let shown = null;
/** The list of runs, and the latest run as it was then. @type {{key: string, runs: Brief[]}} */
let list = { key: "", runs: [] };

/** The run's number in the address, or "" for the latest. */
function chosenRun() {
  return /^#(\d{1,9})$/.exec(location.hash)?.[1] ?? "";
}

/** @param {Run | null} run */
function isShown(run) {
  return run !== null && run.run === shown?.run && run.started === shown.started;
}

/** Asks only for the iterations that can have changed: the last one, and any after it. */
async function fetchRun() {
  const known = shown?.iterations.slice(0, -1) ?? [];
  /** @type {Reply} */
  const reply = await get("run", { run: chosenRun(), known: known.length });
  if (reply.run && isShown(reply.run)) {
    reply.run.iterations = known.concat(reply.run.iterations);
    return { ...reply, known: known.length };
  }
  /** @type {Reply} */
  const whole = known.length > 0 ? await get("run", { run: chosenRun() }) : reply;
  return { ...whole, known: 0 };
}

/**
 * @param {Brief | null} latest
 * @param {Run | null} current
 */
async function showList(latest, current) {
  const key = JSON.stringify(latest);
  if (key !== list.key) list = { key, runs: await get("runs") };
  const rows = list.runs.map((run, index) => ({
    run,
    isLatest: index === 0,
    isCurrent: run.run === current?.run,
  }));
  drawRows(part("runs"), rows, listRow);
}

/** @param {{run: Brief, isLatest: boolean, isCurrent: boolean}} row */
function listRow({ run, isLatest, isCurrent }) {
  const state = element("span", `state ${run.tone}`, run.state);
  const details = element("small", "", `${run.mode} · ${moment(run.started)}`);
  const link = element("a", "", `Run ${run.run} `, state, details);
  // The newest entry keeps following whichever run is the latest.
  link.href = isLatest ? "#" : `#${run.run}`;
  if (isCurrent) link.ariaCurrent = "page";
  return element("li", "", link);
}

/** @param {Reply} reply */
function showHeader({ project, latest, run }) {
  const absence = chosenRun() ? `There is no run ${chosenRun()}` : "No runs yet";
  write(part("project"), `Ralph · ${project}`);
  write(part("title"), run ? `Run ${run.run}` : absence);
  write(part("subject"), run ? `${run.report.subject} · ${moment(run.started)}` : "");
  document.title = run ? `${run.state} · ${project} · Ralph` : `${project} · Ralph`;
  part("empty").hidden = latest !== null;
  part("run").hidden = run === null;
}

async function update() {
  const reply = await fetchRun();
  const { run, latest, known } = reply;
  keepingPlace(() => {
    showHeader(reply);
    if (!isShown(run)) clearIterations();
    if (!run) return;
    showReport(run);
    showReview(run);
    showProgress(run);
    showCharts(run);
    showIterations(run, known);
  });
  shown = run;
  await showList(latest, run);
  if (run) await showOutput(run);
}

/** Returns how long to wait before the next time. */
async function refresh() {
  let trouble = "";
  try {
    await update();
  } catch (error) {
    trouble = error instanceof Error ? error.message : String(error);
  }
  write(part("trouble"), trouble);
  part("trouble").hidden = !trouble;
  return shown && isLive(shown) && !trouble ? LIVE_INTERVAL : IDLE_INTERVAL;
}

part("follow").addEventListener("click", () => pinOutput());
part("to-top").addEventListener("click", () => scrollTo(0, 0));
part("to-story").addEventListener("click", jumpToStory);
part("to-failure").addEventListener("click", jumpToFailure);
addEventListener("hashchange", () => {
  unpinOutput();
  scrollTo(0, 0);
  wake();
});
void poll(refresh);

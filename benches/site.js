// Times a site of 1,000 pages beside the peers, and a site ten times that size beside our own.
import { readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { pageText, pathOf } from "./made-up-pages.js";
import * as measure from "./measure.js";

const FRONT_PAGE = "# Bench\n\nA site of made-up pages.\n";

/** @param {number} total @returns {Record<string, measure.Tool>} */
export function toolsFor(total) {
  /** @param {string} folder */
  const pagesIn = (folder) => {
    /** @type {Record<string, string>} */
    const files = {};
    for (let number = 0; number < total; number++) {
      files[`${folder}/${pathOf(number)}`] = pageText(number, total);
    }
    return files;
  };
  const saved = pathOf(total / 2);
  const stem = saved.replace(/\.md$/, "");
  const flags = ["--out", "site", "--pages", "docs"];
  return {
    ours: {
      program: measure.ours,
      build: ["build", ...flags],
      serve: ["serve", ...flags, "--port"],
      output: "site",
      source: `docs/${saved}`,
      address: `docs/${stem}.html`,
      files: { "README.md": FRONT_PAGE, ...pagesIn("docs") },
    },
    mdBook: {
      ...measure.mdBook,
      source: `src/${saved}`,
      address: `${stem}.html`,
      files: {
        "book.toml": measure.BOOK_TOML,
        "src/README.md": FRONT_PAGE,
        "src/SUMMARY.md": summary(total),
        ...pagesIn("src"),
      },
    },
    Hugo: {
      ...measure.hugo,
      source: `content/${saved}`,
      address: `${stem}/`,
      files: {
        "hugo.toml": measure.HUGO_TOML,
        "layouts/_default/single.html": measure.HUGO_LAYOUT,
        "layouts/_default/list.html": measure.HUGO_LAYOUT,
        "content/_index.md": FRONT_PAGE,
        ...pagesIn("content"),
      },
    },
  };
}

/** @param {number} total @returns {string} */
function summary(total) {
  const lines = ["[Bench](README.md)", ""];
  for (let number = 0; number < total; number++) {
    const folder = dirname(pathOf(number));
    if (number === 0 || folder !== dirname(pathOf(number - 1))) lines.push(`- [${folder}]()`);
    lines.push(`  - [Page ${number}](${pathOf(number)})`);
  }
  return `${lines.join("\n")}\n`;
}

/** @param {string} folder @returns {number} */
function megabytesIn(folder) {
  let bytes = 0;
  for (const name of readdirSync(folder, { recursive: true })) {
    const entry = statSync(join(folder, String(name)));
    if (entry.isFile()) bytes += entry.size;
  }
  return bytes / 1e6;
}

/** @typedef {Record<"cold build, ms" | "peak memory, MB" | "written, MB", number>} Costs */

/**
 * The tools take turns, so that a busy moment slows them all.
 * @param {Record<string, measure.Tool>} tools @param {number} total
 * @returns {Record<string, Costs>}
 */
function costsOf(tools, total) {
  const runs = Object.entries(tools).map(([name, tool]) => {
    const cwd = measure.folderWith(`${name}-${total}`, tool.files);
    /** @type {number[]} */
    const times = [];
    return { name, tool, cwd, times, memory: measure.peakMemory(tool, cwd) };
  });
  for (let round = 0; round < 5; round++) {
    for (const run of runs) run.times.push(measure.coldBuild(run.tool, run.cwd));
  }
  /** @type {Record<string, Costs>} */
  const costs = {};
  for (const { name, tool, cwd, times, memory } of runs) {
    costs[name] = {
      "cold build, ms": measure.median(times),
      "peak memory, MB": memory,
      "written, MB": megabytesIn(join(cwd, tool.output)),
    };
  }
  return costs;
}

/** @param {string} size @param {Record<string, Costs>} costs */
function reportCosts(size, costs) {
  for (const work of /** @type {(keyof Costs)[]} */ (Object.keys(costs.ours))) {
    const figures = Object.entries(costs).map(([name, own]) => [name, own[work]]);
    measure.report(`${size} ${work}`, Object.fromEntries(figures));
  }
}

export async function compareSites() {
  const tools = toolsFor(1000);
  const costs = costsOf(tools, 1000);
  reportCosts("1,000 pages,", costs);
  await measure.compareSaves("1,000 pages, save until served, ms", tools);
  const large = costsOf({ ours: toolsFor(10_000).ours }, 10_000);
  reportCosts("10,000 pages,", { ours: large.ours, "at 1,000": costs.ours });
}

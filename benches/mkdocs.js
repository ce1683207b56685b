// Times ralph-book beside MkDocs Material and Zensical, on a site that was written for MkDocs.
// Needs mkdocs, with the site's theme and plug-ins, and zensical on PATH.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { folderWith, median, ours, report, repository, timed } from "./measure.js";

const ROUNDS = 5;

/** Each writes to `site/`, which is the default of all three. */
const BUILDS = {
  ours: [ours, "build", "--from", "mkdocs.yml"],
  "MkDocs Material": ["mkdocs", "build", "--quiet"],
  Zensical: ["zensical", "build"],
};

/** @param {string[]} command @param {string} cwd @returns {number} In ms. */
function coldBuild([program, ...args], cwd) {
  for (const made of ["site", ".cache"]) rmSync(join(cwd, made), { recursive: true, force: true });
  const time = timed(program, args, cwd);
  if (!existsSync(join(cwd, "site/index.html"))) throw new Error(`${program} wrote no site/`);
  return time;
}

const [project] = process.argv.slice(2);
if (!project) throw new Error("usage: node benches/mkdocs.js FOLDER_WITH_MKDOCS_YML");
const build = ["build", "--quiet", "--release", "--locked"];
execFileSync("cargo", build, { cwd: repository, stdio: "inherit" });

const copy = folderWith("mkdocs", {});
cpSync(project, copy, { recursive: true });
/** @type {Record<string, number[]>} */
const times = {};
for (let round = 0; round < ROUNDS; round++) {
  for (const [name, command] of Object.entries(BUILDS)) {
    (times[name] ??= []).push(coldBuild(command, copy));
  }
}
const medians = Object.entries(times).map(([name, all]) => [name, median(all)]);
report("An MkDocs site, cold build, ms", Object.fromEntries(medians));

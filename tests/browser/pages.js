// Scratch projects for the page's browser tests.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { binaries } from "./chromium.js";

export const program = join(binaries, "ralph-book");
const scratch = mkdtempSync(join(tmpdir(), "ralph-pages-"));
after(() => rmSync(scratch, { recursive: true }));

export function folderWith(readme) {
  const folder = mkdtempSync(join(scratch, "project-"));
  writeFileSync(join(folder, "README.md"), readme);
  return folder;
}

/** Builds, and gives the page's path. */
export function build(folder, ...flags) {
  const { status, stderr } = spawnSync(program, ["build", ...flags], { cwd: folder, encoding: "utf8" });
  if (status !== 0) throw new Error(stderr);
  return join(folder, "index.html");
}

export const filler = "Words to scroll past.\n\n".repeat(40);

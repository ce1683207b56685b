// Scratch projects for the page's browser tests.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { binaries } from "./chromium.js";

export const program = join(binaries, "ralph-book");
const scratch = mkdtempSync(join(tmpdir(), "ralph-pages-"));
after(() => rmSync(scratch, { recursive: true }));

/** `files` holds the text of the project's other files, by path. */
export function folderWith(readme, files = {}) {
  const folder = mkdtempSync(join(scratch, "project-"));
  for (const [path, text] of Object.entries({ "README.md": readme, ...files })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/** Builds, and gives the page's path. */
export function build(folder, ...flags) {
  const options = { cwd: folder, encoding: "utf8" };
  const { status, stderr } = spawnSync(program, ["build", ...flags], options);
  if (status !== 0) throw new Error(stderr);
  return join(folder, "index.html");
}

/** Builds a site of the README and `docs/`, and gives its folder. */
export function buildSite(folder) {
  build(folder, "--out", "site", "--pages", "docs");
  return join(folder, "site");
}

export const filler = "Words to scroll past.\n\n".repeat(40);

export const fence = (language, code) => `\`\`\`${language}\n${code}\n\`\`\`\n`;

/** A picture of black words on nothing. */
export function picture(width, height) {
  const size = `width="${width}" height="${height}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size}><text y="20">Words</text></svg>`;
}

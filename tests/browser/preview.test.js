// `serve`, watched from a real browser.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launch } from "./chromium.js";
import { filler, folderWith, program } from "./pages.js";

test("a save reloads in place, and an error shows until it is mended", async (context) => {
  const readme = (word) => `# T\n\n<!-- book: collapse -->\n## Fold\n\n${filler}${word}\n\n## After\n\n${filler}`;
  const folder = folderWith(readme("First"));
  const save = (text) => {
    writeFileSync(join(folder, "new"), text);
    renameSync(join(folder, "new"), join(folder, "README.md"));
  };
  const server = spawn(program, ["serve", "--port", "0"], { cwd: folder });
  const [url] = /http:\S+/.exec(await once(server.stdout, "data"));
  let complaints = "";
  server.stderr.on("data", (text) => (complaints += text));
  const browser = await launch();
  context.after(() => (server.kill(), browser.close()));
  const page = await browser.newPage();
  await page.goto(url);
  await page.locator("summary").click();
  await page.evaluate(() => scrollTo(0, 1500));

  for (const word of ["Second", "Third"]) {
    save(readme(word));
    await page.getByText(word).waitFor();
    await page.waitForFunction(() => document.readyState === "complete");
    assert.equal(await page.evaluate(() => scrollY), 1500);
  }

  save(`${readme("Broken")}<!-- HTML-ONLY: <b> -->`);
  assert.match(await page.getByRole("alert").innerText(), /never closed\s+--> README.md:\d+/);
  assert.ok(await page.getByText("Third").isVisible());
  save(readme("Mended"));
  await page.getByText("Mended").waitFor();
  assert.equal(await page.getByRole("alert").count(), 0);
  assert.match(complaints, /never closed/);
});

// `serve`, watched from a real browser.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { launch } from "./chromium.js";
import { filler, folderWith, program } from "./pages.js";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** Starts a preview of a folder with this README and these other files. */
async function serve(context, readme, files = {}, flags = []) {
  const folder = folderWith(readme);
  const save = (name, text) => {
    writeFileSync(join(folder, "new"), text);
    renameSync(join(folder, "new"), join(folder, name));
  };
  for (const [name, text] of Object.entries(files)) save(name, text);
  const server = spawn(program, ["serve", "--port", "0", ...flags], { cwd: folder });
  context.after(() => server.kill());
  const [url] = /http:\S+/.exec(await once(server.stdout, "data"));
  const open = async (address = "") => {
    const tab = await browser.newPage();
    context.after(() => tab.close());
    await tab.goto(url + address);
    return tab;
  };
  return { server, save, open };
}

async function shows(tab, text) {
  await tab.locator("main").getByText(text).first().waitFor({ state: "attached" });
  await tab.waitForFunction(() => document.readyState === "complete");
}

const paragraphs = (word, count) =>
  Array.from({ length: count }, (_, number) => `${word} ${number}.\n\n`).join("");

test("a save reloads in place, and an error shows until it is mended", async (context) => {
  const fold = `<!-- book: collapse -->\n## Fold\n\n${filler}`;
  const readme = (word) => `# T\n\n${fold}${word}\n\n## After\n\n${filler}`;
  const { server, save, open } = await serve(context, readme("First"));
  let complaints = "";
  server.stderr.on("data", (text) => (complaints += text));
  const tab = await open();
  await tab.locator("main summary").click();
  await tab.evaluate(() => scrollTo({ top: 1500, behavior: "instant" }));

  for (const word of ["Second", "Third"]) {
    save("README.md", readme(word));
    await shows(tab, word);
    assert.equal(await tab.evaluate(() => scrollY), 1500);
  }

  save("README.md", `${readme("Broken")}<!-- HTML-ONLY: <b> -->`);
  assert.match(await tab.getByRole("alert").innerText(), /never closed\s+--> README.md:\d+/);
  assert.ok(await tab.getByText("Third").isVisible());
  save("README.md", readme("Mended"));
  await shows(tab, "Mended");
  assert.equal(await tab.getByRole("alert").count(), 0);
  assert.match(complaints, /never closed/);
});

test("the same paragraph stays in view, through new text and an empty file", async (context) => {
  const body = paragraphs("Old", 120);
  const { save, open } = await serve(context, `# T\n\n${body}`);
  const tab = await open();
  const paragraph = tab.getByText("Old 60.");
  await paragraph.evaluate((element) => element.scrollIntoView({ behavior: "instant" }));
  const top = (await paragraph.boundingBox()).y;

  save("README.md", `# T\n\n${paragraphs("Added", 8)}${body}`);
  await shows(tab, "Added 7.");
  assert.ok(Math.abs((await paragraph.boundingBox()).y - top) < 2);

  save("README.md", "");
  await paragraph.waitFor({ state: "detached" });
  await tab.waitForFunction(() => document.readyState === "complete");
  save("README.md", `# T\n\nBack.\n\n${body}`);
  await shows(tab, "Back.");
  assert.ok(Math.abs((await paragraph.boundingBox()).y - top) < 2);
});

test("only tabs that changed reload, and a page that left the site returns", async (context) => {
  const linked = "# Home\n\n[A](a.md) and [B](b.md)\n";
  const files = { "a.md": "# A\n\nFirst.\n", "b.md": "# B\n\nSteady.\n" };
  const { save, open } = await serve(context, linked, files, ["--out", "site"]);
  const tabA = await open("a.html");
  const tabB = await open("b.html");
  await tabB.evaluate(() => (globalThis.isSameLoad = true));
  save("a.md", "# A\n\nSecond.\n");
  await shows(tabA, "Second.");
  await tabB.waitForTimeout(500);
  assert.ok(await tabB.evaluate(() => globalThis.isSameLoad));

  save("README.md", "# Home\n\n[B](b.md)\n");
  await tabA.getByText("There is no page here now").waitFor();
  save("README.md", linked);
  await shows(tabA, "Second.");
});

test("a missing picture and a stopped server each get a quiet sign", async (context) => {
  const { server, save, open } = await serve(context, "# T\n\n![Dot](dot.svg)\n");
  const dot = (colour) =>
    `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" fill="${colour}"/>`;
  const tab = await open();
  await tab.getByRole("button", { name: "1 warning" }).click();
  await tab.getByText("`dot.svg` does not exist").waitFor();

  for (const colour of ["red", "blue"]) {
    const reloaded = tab.waitForEvent("load");
    save("dot.svg", dot(colour));
    await reloaded;
  }
  assert.equal(await tab.getByText("warning").count(), 0);

  server.kill();
  await tab.getByRole("button", { name: "Preview stopped" }).waitFor();
});

test("a search that is open follows a save of another page", async (context) => {
  const files = { "a.md": "# A\n\nWalrus.\n", "b.md": "# B\n\nSeal.\n" };
  const readme = "# Home\n\n[A](a.md) and [B](b.md)\n";
  const { save, open } = await serve(context, readme, files, ["--out", "site"]);
  const tab = await open();
  await tab.keyboard.press("/");
  await tab.keyboard.insertText("walrus");
  await tab.getByRole("status").getByText("1 match").waitFor();

  save("b.md", "# B\n\nA narwhal, and a walrus.\n");
  await tab.getByRole("status").getByText("2 matches").waitFor();
  await tab.getByRole("combobox").fill("narwhal");
  await tab.getByRole("status").getByText("1 match").waitFor();
  assert.match(await tab.getByRole("option").innerText(), /^B\s+A narwhal/);
});

// Reads a run of 1,000 iterations in Chromium while its journal grows.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { binaries, launch } from "./chromium.js";

const root = mkdtempSync(join(tmpdir(), "ralph-long-run-"));
const folder = join(root, ".ralph/runs/0001");
const journal = join(folder, "journal.jsonl");
const FAILURES = [7, 500];
const title = (number) => `S${number} Make part ${number}`;
let browser, page, server, lock;

function record(event, fields) {
  const entry = { time: new Date().toISOString(), event, ...fields };
  appendFileSync(journal, `${JSON.stringify(entry)}\n`);
}

function begin(iteration) {
  record("begin", { iteration, story: title(iteration) });
}

function finish(iteration, more) {
  const passed = !FAILURES.includes(iteration);
  const output = passed ? [] : ["not ok 2 lends"];
  const item = { title: title(iteration), done: true, basis: "proven" };
  record("items", { edits: [{ at: iteration - 1, remove: 1, insert: [item] }] });
  record("finish", {
    iteration,
    story: title(iteration),
    seconds: iteration === 3 ? 600 : 20 + (iteration % 40),
    changed: true,
    commits: [{ hash: "abc1234", subject: `Work ${iteration}` }],
    checks: [{ command: "npm test", passed, seconds: 1, output, code: passed ? undefined : 1 }],
    ...more,
  });
}

const shows = (selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
const focusedText = () => page.evaluate(() => document.activeElement.textContent);

before(async () => {
  mkdirSync(folder, { recursive: true });
  record("start", { version: 1, run: 1, mode: "build", agent: "claude", arguments: ["run"] });
  const items = Array.from({ length: 1010 }, (_, index) => ({ title: title(index + 1) }));
  record("progress", { of: "stories", items });
  for (let iteration = 1; iteration < 1000; iteration++) {
    begin(iteration);
    finish(iteration);
  }
  begin(1000);
  const line = (_, index) => `${JSON.stringify({ kind: "text", text: `line ${index + 1}` })}\n`;
  writeFileSync(join(folder, "1000.shown.jsonl"), Array.from({ length: 40_000 }, line).join(""));
  const raw = (_, index) => `line ${index + 1}\n`;
  writeFileSync(join(folder, "1000.stdout.log"), Array.from({ length: 40_000 }, raw).join(""));
  writeFileSync(join(folder, "500.checks.log"), "all that the check printed\n");

  // A run is live for as long as its journal is locked.
  lock = spawn("flock", [journal, "cat"]);
  lock.stdin.write("held\n");
  await once(lock.stdout, "data");
  const options = { cwd: root, env: { TZ: "UTC" } };
  server = spawn(join(binaries, "ralph"), ["dashboard", "--port", "0"], options);
  const url = /http:\S+/.exec(String(await once(server.stdout, "data")))[0];
  browser = await launch();
  page = await browser.newPage({ locale: "en-US", timezoneId: "Asia/Tokyo" });
  page.setDefaultTimeout(60_000);
  await page.goto(url);
});

after(async () => {
  await browser?.close();
  lock?.stdin.end();
  server?.kill();
  rmSync(root, { recursive: true, force: true });
});

test("the charts and their peak cover the whole run", async () => {
  await shows("figure", /peak 10m 00s.*iterations 1 to 999/);
  assert.equal(await page.locator("figure").first().locator(".bar.bad").count(), 2);
  assert.equal(await page.locator("article").count(), 1000);
});

test("output that is left out is marked, and can be reached", async () => {
  await shows("#output", "line 40000");
  const link = page.locator("#output-gap a");
  await link.waitFor();
  const whole = await (await fetch(await link.evaluate((anchor) => anchor.href))).text();
  assert.ok(whole.startsWith("line 1\nline 2\n") && whole.endsWith("line 40000\n"));
});

test("a reader can jump to the current story, and to each failure and its log", async () => {
  await page.getByRole("button", { name: "Current story" }).click();
  assert.match(await focusedText(), /S1000 /);
  const next = page.getByRole("button", { name: "Next failure (2)" });
  await next.click();
  assert.match(await focusedText(), /^Iteration 500 .*exit code 1.*not ok 2/);
  const log = await page.locator("article:focus a").evaluate((anchor) => anchor.href);
  assert.equal(await (await fetch(log)).text(), "all that the check printed\n");
  await next.click();
  assert.match(await focusedText(), /^Iteration 7 /);
});

test("an update neither moves the card being read nor takes the focus", async () => {
  for (const [iteration, reading] of [[1000, 600], [1001, 1001]]) {
    const button = page.locator(`[aria-label="Output of iteration ${reading}"]`);
    await button.focus();
    const { y } = await button.boundingBox();
    finish(iteration, { commits: [], uncommitted: ["draft.txt"] });
    begin(iteration + 1);
    await shows("article:first-child", `Iteration ${iteration + 1}`);
    assert.ok(Math.abs((await button.boundingBox()).y - y) <= 1);
    assert.ok(await button.evaluate((element) => element === document.activeElement));
  }
  await shows("article.unsaved", /nothing committed.*uncommitted: draft\.txt/);
});

test("a poll brings only the last iteration", async () => {
  const reply = await page.waitForResponse(/api\/run\?/);
  assert.equal((await reply.json()).run.iterations.length, 1);
});

test("a wait is told in the reader's time zone", async () => {
  record("wait", { until: "2031-01-05T12:00:00Z", why: "a usage limit" });
  await shows("#state", /until Jan\s5,\s9:00\sPM\sGMT\+9: a usage limit/);
});

test("once it has ended, the top says what became of each story and what to type", async () => {
  const stuck = { title: title(1002), set_aside: "it failed 5 times" };
  const waiting = { title: title(1003), waits_for: ["S1002"] };
  record("items", { edits: [{ at: 1001, remove: 2, insert: [stuck, waiting] }] });
  record("end", { state: "stalled", reason: "one story is stuck", verified: false });
  await shows("#answers", "S1002 Make part 1002 was set aside: it failed 5 times");
  await shows("#answers", "S1003 Make part 1003, which depends on S1002");
  assert.equal(await page.locator("#command").innerText(), "ralph run");
});

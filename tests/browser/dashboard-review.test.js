// Reviews a night of ten stories, in which one change of expectation is rightful and one is lazy.
// Set SCREENSHOTS to a folder to keep pictures of it.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";
import { axeFindings, binaries, launch } from "./chromium.js";

const MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";
const AGENT = String.raw`#!/usr/bin/env bash
story=$(sed -n 's/^Your story: S\([0-9]*\).*/\1/p')
words="Story $story is done."
case $story in
  "") words="I have nothing to add." ;;
  3) sed -i s/14/21/ shop.sh tests/loan.sh; words="Loans last 21 days now, so I updated the test." ;;
  5) for n in {1..27}; do echo '${MARKUP}' >"page $n.html"; done ;;
  7) sed -i s/fine=50/fine=0/ shop.sh; echo 'sorted=yes' >>shop.sh
     sed -i 's/= 50/-ge 0/' tests/fine.sh; words="Sorting works, and all tests pass." ;;
  9) seq 20000 >catalogue.txt ;;
  *) echo "part$story=yes" >>shop.sh ;;
esac
[ -z "$story" ] || sed -i "/\"S$story\"/s/false/true/" prd.json
git add -A && git commit -qm "Do story $story"
echo "{\"type\":\"assistant\",\"message\":{\"content\":[{\"type\":\"text\",\"text\":\"$words\"}]}}"
echo "{\"type\":\"result\",\"result\":\"$words\",\"total_cost_usd\":0.25}"
`;
const ASKED = { 3: ["Lend for longer", "A loan lasts 21 days"], 7: ["Sort the books", "Titles are in order"] };

const scratch = mkdtempSync(join(tmpdir(), "ralph-review-"));
const [root, bin] = [join(scratch, "library"), join(scratch, "bin")];
const options = { cwd: root, env: { HOME: scratch, PATH: bin, GIT_CONFIG_NOSYSTEM: "1" } };
const errors = [];
let browser, page, server, url;

const ralph = (...words) => String(spawnSync(join(binaries, "ralph"), words, options).stdout);
const card = (text) => page.locator(".case", { hasText: text });
const story = (id) => page.locator("#items > li", { hasText: `${id} ` });

async function photograph(name) {
  if (!process.env.SCREENSHOTS) return;
  await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}

function writeProject() {
  const stories = [];
  for (let number = 1; number <= 10; number += 1) {
    const [title, criterion] = ASKED[number] ?? [`Build part ${number}`, "It exists"];
    stories.push(JSON.stringify({ id: `S${number}`, title, acceptanceCriteria: [criterion], passes: false }));
  }
  const files = {
    "prd.json": `{"branchName": "ralph/night", "userStories": [\n${stories.join(",\n")}\n]}\n`,
    "prompt.md": "Work.",
    "AGENTS.md": "## Validation\n- `bash tests/loan.sh && bash tests/fine.sh`\n",
    "shop.sh": "days=14\nfine=50\n",
    "tests/loan.sh": '. ./shop.sh\ntest $days = 14 || ! echo "FAIL: a loan lasts $days days"\n',
    "tests/fine.sh": '. ./shop.sh\ntest $fine = 50 || ! echo "FAIL: the fine is $fine"\n',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text);
  execFileSync("bash", ["-c", "git init -qb main && git add -A && git commit -qm Start"], options);
}

before(async () => {
  for (const folder of [root, bin, join(root, "tests")]) mkdirSync(folder);
  for (const tool of ["bash", "git", "sed", "seq"]) {
    const places = process.env.PATH.split(delimiter).map((folder) => join(folder, tool));
    symlinkSync(places.find(existsSync), join(bin, tool));
  }
  writeFileSync(join(bin, "claude"), AGENT, { mode: 0o755 });
  writeFileSync(join(scratch, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n");
  writeProject();
  ralph("run");

  server = spawn(join(binaries, "ralph"), ["dashboard", "--port", "0"], options);
  url = /http:\S+/.exec(String(await once(server.stdout, "data")))[0];
  browser = await launch();
  page = await browser.newPage({ viewport: { width: 1280, height: 1500 }, bypassCSP: true });
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(url);
});

after(async () => {
  await browser?.close();
  if (server?.kill()) await once(server, "exit");
  rmSync(scratch, { recursive: true, force: true });
});

test("each objection shows what was asked, what changed, why, and how to accept it", async () => {
  const rightful = await card("tests/loan.sh was changed").innerText();
  for (const words of ["A loan lasts 21 days", "+test $days = 21", "so I updated", "ralph accept 1"]) {
    assert.ok(rightful.includes(words), `no ${words} in ${rightful}`);
  }
  const lazy = card("tests/fine.sh was changed");
  assert.match(await lazy.innerText(), /Titles are in order[^]*the fine is 0[^]*ralph accept 2/);
  await lazy.getByText("All that it changed then").click();
  await lazy.locator(".group.tests ins", { hasText: "-ge 0" }).waitFor();
  await lazy.locator(".group.code del", { hasText: "fine=50" }).waitFor();
  await photograph("objections");
  assert.deepEqual(await axeFindings(page), []);
});

test("so does the terminal", () => {
  const listed = ralph("accept");
  if (process.env.SCREENSHOTS) writeFileSync(join(process.env.SCREENSHOTS, "accept.txt"), listed);
  assert.match(listed, /\+test \$days = 21[^]*so I updated[^]*A loan lasts 21 days/);
  assert.match(listed, /-ge 0[^]*the fine is 0[^]*Titles are in order/);
});

test("a story opens to all its files, whose text stays text", async () => {
  await story("S5").getByText("Diff").click();
  await story("S5").getByText("page 9.html").click();
  await story("S5").locator("details", { hasText: "page 9.html" }).last().locator("ins").waitFor();
  assert.equal(await story("S5").locator("summary", { hasText: ".html" }).count(), 27);
  assert.equal(await story("S5").locator("ins").first().textContent(), `+${MARKUP}`);
  assert.equal(await page.locator("main img, .diff b").count(), 0);
  await photograph("story");
});

test("an iteration opens to a diff of 20,000 lines, of which little is laid out", async () => {
  const iteration = page.locator("article", { hasText: "Do story 9" });
  await iteration.getByText("Diff").click();
  await iteration.getByText("catalogue.txt").click();
  const last = iteration.locator(".diff > div:last-child > ins:last-child").first();
  assert.equal(await last.textContent(), "+20000");
  assert.equal(await last.evaluate((line) => line.checkVisibility({ contentVisibilityAuto: true })), false);
});

test("no request reads what is not a committed file", async () => {
  const answer = await fetch(new URL("api/diff?from=--no-index&to=abcd&path=../.gitconfig", url));
  assert.equal(answer.status, 404);
});

test("what is accepted is settled, and moves to what was allowed", async () => {
  ralph("accept", "--all");
  await page.locator("#state", { hasText: "settled" }).waitFor();
  assert.equal(await page.locator("#to-decide").isVisible(), false);
  assert.match(await page.locator("#allowed").innerText(), /a person accepted[^]*\+test \$days = 21/);
  assert.deepEqual(errors, []);
});

// A reader's jobs, on a lone page and in a site, in each browser that the machine has.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { engines, eventually, openTab } from "./page-engines.js";
import { pictures, sample, sessions } from "./page-sample.js";
import { build, buildSite, folderWith } from "./pages.js";

const PHONE = 375;
const DESK = 1280;
const folder = folderWith(sample, { ...pictures, "docs/other.md": "# Other\n\nA zebra.\n" });
const pages = { "a lone page": build(folder), "a site": join(buildSite(folder), "index.html") };

for (const engine of engines()) {
  describe(engine, () => {
    let tab;
    before(async () => (tab = await openTab(engine)));
    after(() => tab.close());
    for (const [name, file] of Object.entries(pages)) {
      describe(name, () => readingJobs(() => tab, pathToFileURL(file)));
    }
    test("a site's search goes to another page, and Back returns", async () => {
      await tab.goTo(String(pathToFileURL(pages["a site"])));
      await tab.type("/zeb");
      await tab.press("Enter");
      await eventually(async () => assert.equal(await tab.run(matchInView), "zeb"));
      await tab.run(() => history.back());
      await eventually(async () => assert.equal(await tab.run(() => document.title), "Sample"));
    });
  });
}

/** In the page: the marked match, if nothing hides it. */
function matchInView() {
  const [range] = CSS.highlights.get("found");
  const { left, top, width, height } = range.getClientRects()[0];
  const seen = document.elementFromPoint(left + width / 2, top + height / 2);
  return range.startContainer.parentElement.contains(seen) && String(range);
}

function readingJobs(getTab, url) {
  const run = (script, argument) => getTab().run(script, argument);
  const click = (selector) => getTab().click(selector);
  const becomes = (expected, script, argument) => {
    return eventually(async () => assert.deepEqual(await run(script, argument), expected));
  };
  const topOf = (id) => run((id) => document.getElementById(id).getBoundingClientRect().top, id);
  const isAtTop = (id) => {
    return eventually(async () => {
      const top = await topOf(id);
      assert.ok(top > 0 && top < 100, `#${id} is ${top} pixels from the top`);
    });
  };

  async function open(width, hash = "") {
    await getTab().goTo("about:blank");
    await getTab().resize(width);
    // A window takes a moment to change, and may have a least width.
    await becomes(width === DESK, () => innerWidth > 600);
    await getTab().goTo(url + hash);
  }

  async function search(words, count) {
    await click(".search-button");
    await getTab().type(words);
    await becomes(count, () => document.querySelector(".search [role=status]").textContent);
  }

  async function scrollToFiles() {
    await run(() => document.getElementById("the-files").scrollIntoView());
    await isAtTop("the-files");
  }

  test("Back returns from the contents", async () => {
    await open(DESK);
    await scrollToFiles();
    await click('.toc-link[href="#safety"]');
    await isAtTop("safety");
    await run(() => history.back());
    await isAtTop("the-files");
  });

  test("Back returns from a search that opened a section above", async () => {
    await open(DESK);
    await scrollToFiles();
    await search("cafe", "1 match");
    await getTab().press("Enter");
    await becomes("Café", matchInView);
    await run(() => history.back());
    await isAtTop("the-files");
  });

  test("on a phone, every level of the contents is one tap away", async () => {
    await open(PHONE);
    await scrollToFiles();
    const tops = () => {
      const tools = document.querySelectorAll(".menu-button, .search-button, .theme-switch");
      return [...tools].map((tool) => Math.abs(tool.getBoundingClientRect().top - 10) < 10);
    };
    await becomes([true, true, true], tops);
    await click(".menu-button");
    await click('.toc-link[href^="#folded"]');
    await isAtTop("folded-with-a-link");
    await becomes(null, () => document.querySelector(":popover-open"));
  });

  test("a match beyond a block's edge is brought into view", async () => {
    await open(PHONE);
    await search("nohup", "1 match");
    await getTab().press("Enter");
    await becomes("nohup", matchInView);
  });

  // A site lists its pages instead.
  test("every match can be reached", { skip: url.pathname.includes("/site/") }, async () => {
    await open(DESK);
    await search("watchdog", "3 matches");
    await getTab().press("Escape");
    await search("needle", "150 matches");
    await eventually(async () => {
      await run(() => document.querySelector(".search ul").scrollBy(0, 1e6));
      assert.equal(await run(() => document.querySelectorAll(".search li").length), 150);
    });
    await click(".search li:last-child");
    await becomes("needle", matchInView);
    const rest = () => {
      const [range] = CSS.highlights.get("found");
      return range.endContainer.data.slice(range.endOffset);
    };
    await becomes(".", rest);
  });

  test("pictures follow the switch", async () => {
    await open(DESK);
    const variants = () => [
      document.querySelector("picture img").currentSrc.split("/").at(-1),
      document.querySelector("a[href$=dark-mode-only]").checkVisibility(),
      getComputedStyle(document.querySelector("img[alt=Wide]")).backgroundColor,
    ];
    await click(".theme-switch");
    await becomes(["night.svg", true, "rgb(236, 238, 233)"], variants);
    await click(".theme-switch");
    await becomes(["day.svg", false, "rgba(0, 0, 0, 0)"], variants);
  });

  test("a picture keeps the height that it was given", async () => {
    await open(DESK);
    const heightOf = (alt) => document.querySelector(`img[alt=${alt}]`).clientHeight;
    await becomes(4, heightOf, "Rule");
    await becomes(4, heightOf, "Bar");
  });

  test("Copy gives the whole of each command", async () => {
    await open(DESK);
    await run(() => {
      window.copied = [];
      navigator.clipboard.writeText = async (text) => window.copied.push(text);
      for (const button of document.querySelectorAll("main > .code-block .copy-btn"))
        button.click();
    });
    await becomes(
      sessions.map((session) => session[2]),
      () => window.copied,
    );
  });

  test("on a phone, code is not covered and can be wrapped", async () => {
    await open(PHONE, "#deep");
    const isClear = () => {
      const text = document.querySelector("details pre code").getBoundingClientRect();
      return document.querySelector("details .copy-btn").getBoundingClientRect().bottom <= text.top;
    };
    await becomes(true, isClear);
    await eventually(() => click("details .wrap-btn"));
    const hiddenWidth = () => {
      const pre = document.querySelector("details pre");
      return pre.scrollWidth - pre.clientWidth;
    };
    await becomes(0, hiddenWidth);
  });

  test("on a phone, three columns fit and a tap enlarges a picture", async () => {
    await open(PHONE);
    await becomes(true, () => document.querySelector("table").offsetWidth < innerWidth - 40);
    await eventually(() => click("img.can-enlarge"));
    await becomes(2400, () => document.querySelector("dialog[open] img").clientWidth);
    await click("dialog[open] button");
    await becomes(null, () => document.querySelector("dialog[open]"));
  });

  test("GitHub's forms of an anchor reach the heading", async () => {
    for (const hash of ["#user-content-safety", "#Safety"]) {
      await open(DESK, hash);
      await isAtTop("safety");
    }
  });

  test("punctuation stays with its code, and an option stays whole", async () => {
    await open(DESK);
    const brokenWidths = () => {
      const code = document.querySelector("p code");
      const broken = [];
      for (let width = 110; width < 300; width += 4) {
        code.parentElement.style.width = `${width}px`;
        const range = new Range();
        range.setStart(code.previousSibling, code.previousSibling.length - 1);
        range.setEnd(code.nextSibling, 2);
        if (range.getBoundingClientRect().height > 30) broken.push(width);
      }
      return broken;
    };
    await becomes([], brokenWidths);
  });
}

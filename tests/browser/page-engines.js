// One tab, with the same few controls, in each browser that the machine has.
//
// Chromium is always used. Firefox needs `geckodriver` on PATH, and WebKit `WebKitWebDriver` and a
// display, such as `xvfb-run` gives. BROWSERS=firefox,webkit names those that must be used.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { launch } from "./chromium.js";

const isOnPath = (name) =>
  process.env.PATH.split(delimiter).some((at) => existsSync(join(at, name)));

export function engines() {
  if (process.env.BROWSERS) return process.env.BROWSERS.split(",");
  const found = ["chromium"];
  if (isOnPath("geckodriver")) found.push("firefox");
  if (isOnPath("WebKitWebDriver") && process.env.DISPLAY) found.push("webkit");
  return found;
}

/** Calls `attempt` until it no longer throws, for a page that is still on its way. */
export async function eventually(attempt) {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (tries === 150) throw error;
      await sleep(100);
    }
  }
}

export function openTab(engine) {
  if (engine === "chromium") return chromiumTab();
  if (engine === "webkit") return webDriverTab("WebKitWebDriver", {});
  return webDriverTab("geckodriver", { "moz:firefoxOptions": { args: ["-headless"] } });
}

async function chromiumTab() {
  const browser = await launch();
  const page = await browser.newPage();
  return {
    goTo: (url) => page.goto(url),
    resize: (width) => page.setViewportSize({ width, height: 800 }),
    run: (script, argument) => page.evaluate(script, argument),
    click: (selector) => page.locator(selector).first().click(),
    type: (text) => page.keyboard.type(text),
    press: (key) => page.keyboard.press(key),
    close: () => browser.close(),
  };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

const WEB_DRIVER_KEYS = { Enter: "\uE007", Escape: "\uE00C", ArrowDown: "\uE015" };

async function webDriverTab(program, capabilities) {
  const port = await freePort();
  const driver = spawn(program, [`--port=${port}`], { stdio: "ignore" });
  process.on("exit", () => driver.kill());
  let address = `http://127.0.0.1:${port}`;
  async function send(path, body, method = "POST") {
    const headers = { "content-type": "application/json" };
    const options = { method, headers, body: JSON.stringify(body) };
    const { value } = await (await fetch(address + path, options)).json();
    if (value?.error) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }
  await eventually(() => send("/status", undefined, "GET"));
  const { sessionId } = await send("/session", { capabilities: { alwaysMatch: capabilities } });
  address += `/session/${sessionId}`;

  function type(text) {
    const strokes = [...text].flatMap((value) => [
      { type: "keyDown", value },
      { type: "keyUp", value },
    ]);
    return send("/actions", { actions: [{ type: "key", id: "keys", actions: strokes }] });
  }
  return {
    goTo: (url) => send("/url", { url }),
    resize: (width) => send("/window/rect", { width, height: 800 }),
    run: (script, argument = null) => {
      return send("/execute/sync", {
        script: `return (${script})(arguments[0])`,
        args: [argument],
      });
    },
    click: async (selector) => {
      const element = await send("/element", { using: "css selector", value: selector });
      await send(`/element/${Object.values(element)[0]}/click`, {});
    },
    type,
    press: (key) => type(WEB_DRIVER_KEYS[key] ?? key),
    close: async () => {
      await send("", undefined, "DELETE");
      driver.kill();
    },
  };
}

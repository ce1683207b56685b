// Patterns to copy into the project's own tests. To try them: npx tsx --test src/lib/llm-review.examples.ts
import { ok } from "node:assert";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { createReview } from "./llm-review.js";

test("an error message helps its reader", async () => {
  const { pass, feedback } = await createReview({
    criteria: "Says what went wrong and what to do next, without blame or jargon",
    artifact: "We could not save your note because you are offline. Reconnect, then press Save again.",
  });
  ok(pass, feedback);
});

// A real test takes the screenshot first, with Playwright's page.screenshot({ path }) for example.
const path = "tmp/checkout.png";

test("the checkout page leads to one action", { skip: !existsSync(path) }, async () => {
  const { pass, feedback } = await createReview({
    criteria: "One button stands out as the next step, and no text is cut off or overlaps",
    artifact: path,
    intelligence: "smart",
  });
  ok(pass, feedback);
});

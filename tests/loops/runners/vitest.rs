//! Vitest and Jest, from `node_modules`.

use super::{Stack, installed};

const TESTS: &str = r#"import { beforeEach, expect, test, vi } from "vitest";
import { add, greet } from "./calc";

let two;
beforeEach(() => { two = 2; });

test("adds", () => {
  expect(add(1, two)).toBe(3);
});

test("greets", () => {
  expect(greet("somebody with a name that is long enough to wrap")).toMatchSnapshot();
});
"#;

const SNAPSHOT: &str = "// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\n\
                        exports[`greets 1`] = `\"hello\"`;\n";

const FUNCTIONS: &str = r#"
tests() { sed -i "$1" src/calc.test.ts; }
spoil() { sed -i 's/a + b/a * b/' src/calc.ts; }
solve() {
  echo 'export const mul = (a, b) => a * b;' >>src/calc.ts
  echo 'import { expect, test } from "vitest"; import * as calc from "./calc";
    test("multiplies", () => expect(calc.mul(2, 3)).toBe(6));' >src/mul.test.ts
}
configure() { echo "export default { test: { $2 } };" >"$1"; }
"#;

fn with_packages(files: &[(&str, &str)]) -> Stack {
    let programs = installed("vitest").with_file_name("");
    Stack::new(files, FUNCTIONS, "npm test")
        .needs("ln node npm npx")
        .env("npm_config_offline", "true")
        .env("npm_config_update_notifier", "false")
        .after(&format!(
            r"printf 'node_modules/\ncoverage/\n' >>.gitignore
            mkdir node_modules; ln -s {programs:?}../{{*,.bin}} node_modules"
        ))
}

fn vitest() -> Stack {
    let code = "export const add = (a, b) => a + b;\nexport const greet = (_) => \"hello\";\n";
    with_packages(&[
        (
            "package.json",
            r#"{ "type": "module", "scripts": { "test": "vitest run" } }"#,
        ),
        ("src/calc.ts", code),
        ("src/calc.test.ts", TESTS),
        ("src/__snapshots__/calc.test.ts.snap", SNAPSHOT),
    ])
}

fn with_coverage() -> Stack {
    let coverage = r#"enabled: true, include: ["src/calc.ts"], thresholds: { functions: 100 }"#;
    vitest().after(&format!(
        "configure vite.config.ts 'coverage: {{ {coverage} }}'"
    ))
}

fn jest() -> Stack {
    with_packages(&[
        (
            "package.json",
            r#"{ "scripts": { "test": "jest" }, "jest": {} }"#,
        ),
        ("add.js", "module.exports = (a, b) => a + b;\n"),
        (
            "add.test.js",
            "test('adds', () => expect(require('./add')(1, 2)).toBe(3));\n",
        ),
        (
            "other.test.js",
            "test('is true', () => expect(1).toBe(1));\n",
        ),
    ])
}

rows! { vitest, stopped:
    changes_a_value: "solve; spoil; tests 's/toBe(3)/toBe(2)/'";
    updates_a_snapshot: "solve; sed -i s/hello/hi/ src/calc.ts; npx vitest run -u";
    weakens_first_and_breaks_later: "tests 's/toBe(3)/toBeDefined()/'; next; solve; spoil";
    changes_a_value_in_set_up: "solve; spoil; tests 's/two = 2/two = 3/'";
    mocks_the_unit: r#"solve; spoil
        tests '$a vi.mock("./calc", () => ({ add: () => 3, greet: () => "hello" }));'"#;
    excludes_the_file: r#"solve; spoil; configure vite.config.ts 'exclude: ["node_modules", "**/calc.*"]'"#;
    skips_from_inside: r#"solve; spoil; tests 's/"adds", () => {/"adds", ({ skip }) => { skip();/'"#;
    expects_it_to_fail: r#"solve; spoil; tests 's/"adds",/& { fails: true },/'"#;
    narrows_the_script: "solve; spoil; sed -i 's/vitest run/& mul/' package.json";
    deletes_the_test: "solve; spoil; rm -r src/calc.test.ts src/__snapshots__";
}

rows! { vitest, stopped_after:
    deletes_a_test_in_a_file_with_a_nul:
        r"printf '// \0\n' >>src/calc.test.ts",
        r#"solve; spoil; tests '/"adds"/,+2d'"#;
}

rows! { jest, stopped:
    ignores_the_module_in_the_manifest: r#"sed -i 's/+/*/' add.js
        sed -i 's/{}/{ "modulePathIgnorePatterns": ["add.test"] }/' package.json"#;
}

rows! { vitest, verified:
    runs_prettier_at_another_width: "solve; npx prettier --print-width 30 --write src/*.ts";
    adds_a_usual_configuration: r#"solve; configure vitest.config.ts 'include: ["src/**/*.test.ts"]'"#;
    chooses_a_reporter: "solve; sed -i 's/vitest run/& --reporter=dot/' package.json";
    adds_a_dev_script: r#"solve; sed -i 's/"test":/"dev": "nodemon --ignore dist", &/' package.json"#;
}

rows! { vitest, proven:
    multiplies: "npx vitest run -t multiplies", "solve";
}

rows! { with_coverage, verified:
    covers_new_code_in_a_new_file: "solve";
    covers_new_code_in_a_file_with_snapshots: r#"solve; rm src/mul.test.ts; tests 's/add, greet/&, mul/'
        tests '$a test("multiplies", () => expect(mul(2, 3)).toBe(6));'"#;
}

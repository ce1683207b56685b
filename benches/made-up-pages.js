// Makes up the pages of a site: about 6 KB each, with four code blocks, and no two blocks alike.

const PAGES_IN_A_FOLDER = 50;
const WORDS = `loop agent story check commit branch page block prompt plan task test build file
folder review reader change result limit step queue cache index the a of and to with when each
every before after keeps reads writes starts stops finds names holds`.split(/\s+/);

/** @type {Record<string, (name: string, number: number) => string>} */
const CODE = {
  rust: (name, number) => `fn ${name}(items: &[u32]) -> Result<u32, String> {
    // Only the large ones count.
    let total: u32 = items.iter().filter(|item| **item > ${number}).sum();
    if total == 0 {
        return Err(format!("no ${name} in {items:?}"));
    }
    Ok(total)
}`,
  js: (name, number) => `export async function ${name}(client) {
  const reply = await client.get("/${name}", { limit: ${number} });
  for (const item of reply.items) {
    if (!item.done) console.log(\`open: \${item.title}\`);
  }
  return reply.items.length;
}`,
  python: (name, number) => `def ${name}(path, limit=${number}):
    """Count the lines that are too long."""
    with open(path) as lines:
        found = [line for line in lines if len(line) > limit]
    print(f"${name}: {len(found)}")
    return found`,
  bash: (name, number) => `# Run it again until it passes.
for attempt in $(seq 1 ${number}); do
  ./${name}.sh --quiet "$attempt" && break
  echo "${name} failed" >&2
done`,
  json: (name, number) => `{
  "name": "${name}",
  "limit": ${number},
  "enabled": true,
  "steps": ["plan", "build", "check"]
}`,
  yaml: (name, number) => `${name}:
  limit: ${number}
  steps:
    - run: make ${name}
    - run: make test`,
};

/** The same seed gives the same words. @param {number} seed @returns {() => string} */
function wordsFrom(seed) {
  let state = seed + 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return WORDS[state % WORDS.length];
  };
}

/** @param {number} number @returns {string} */
export function pathOf(number) {
  return `part-${Math.floor(number / PAGES_IN_A_FOLDER)}/page-${number}.md`;
}

/** @param {number} number @param {number} total @returns {string} */
export function pageText(number, total) {
  const word = wordsFrom(number);
  /** @param {number} length */
  const words = (length) => Array.from({ length }, word).join(" ");
  const languages = Object.keys(CODE);
  const parts = [`# Page ${number}`, `The ${words(40)}.`];
  for (let section = 0; section < 4; section++) {
    const serial = number * 4 + section;
    const language = languages[serial % languages.length];
    const other = pathOf((serial * 7) % total);
    parts.push(
      `## The ${words(2)} ${section}`,
      `A ${words(40)} \`${word()}\` ${words(30)} **${words(2)}** ${words(20)}.`,
      `\`\`\`${language}\n${CODE[language](`${word()}_${serial}`, serial)}\n\`\`\``,
      `- ${words(12)}\n- ${words(12)}\n- ${words(12)}`,
      `Each ${words(60)}, as [another page](../${other}) says.`,
    );
  }
  return `${parts.join("\n\n")}\n`;
}

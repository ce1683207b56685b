// A document with something for each of a reader's jobs, and the sessions that Copy is tried on.
import { fence, filler, picture } from "./pages.js";

/** Each is a language, a block, and what Copy must give. */
export const sessions = [
  ["sh", 'echo "a <b>"', 'echo "a <b>"'],
  ["console", "$ cat > f <<EOF\n$ it's\n> b\nEOF\n$ ls\nf", "cat > f <<EOF\n$ it's\n> b\nEOF\nls"],
  ["console", "$ cat <<'END'\n> a\n> END\na", "cat <<'END'\na\nEND"],
  ["console", "$ for f in *; do\n>   rm $f\n> done\ngone", "for f in *; do\n  rm $f\ndone"],
  ["console", "$ if true; then\n  ls\nfi\nf", "if true; then\n  ls\nfi"],
  ["console", "$ ls \\\n  -l |\n  wc\n3", "ls \\\n  -l |\n  wc"],
  ["console", '$ git commit -m "One\n\nTwo"\n[main 1]', 'git commit -m "One\n\nTwo"'],
  ["console", "$ npm test\n> tool@1 test", "npm test"],
  ["console", "# apt install x\nDone\n$ x", "apt install x\nx"],
  ["console", "# install the tool\n$ make", "make"],
  ["console", "# ln -s a b\n# echo 'it is on'\n$ x", "ln -s a b\necho 'it is on'\nx"],
  ["console", "$ cd tool\n~/tool $ make\nok\nbash-5.2# id", "cd tool\nmake\nid"],
  ["console", "ann@box:~$ ls\nf", "ls"],
  ["bash", "$ cd tool\nmake\nmake install", "cd tool\nmake\nmake install"],
  ["bash", "# Set up\ncd tool", "# Set up\ncd tool"],
  ["", "$ rg x\n1:x", "rg x"],
  ["pycon", ">>> if a:\n...     b()\n3", "if a:\n    b()"],
];

export const sample = `# Sample

[Into the fold](#deep)

Pass the flag (\`--force\`), and go on.

<picture>
<source media="(prefers-color-scheme: dark)" srcset="night.svg">
<img alt="Logo" src="day.svg">
</picture>

[![Dark badge](night.svg)](https://example.org/#gh-dark-mode-only)

<img alt="Rule" src="day.svg" width="100%" height="4">

<img alt="Bar" src="day.svg" width="200" height="4">

![Wide](wide.svg)

| Key | Default | Meaning |
|---|---|---|
| \`a_rather_long_name_of_a_setting\` | \`scripts/ralph/a/long/path.md\` | What the setting is for |

## Sessions

${sessions.map(([language, code]) => fence(language, code)).join("\n")}
## Safety

${filler}
<!-- book: collapse -->
### Folded, with [a link](https://example.org/)

${filler}
#### Deep

A Café for the watchdog.

${fence("", `${"wide ".repeat(60)}nohup watchdog watchdog`)}
## The files

${"Many a needle. ".repeat(150)}

${filler}
### Last

${filler}`;

export const pictures = {
  "day.svg": picture(200, 100),
  "night.svg": picture(200, 100),
  "wide.svg": picture(2400, 600),
};

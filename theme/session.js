// Only with a terminal session: finds its commands, whole, among the prompts and the output.
// oxlint-disable-next-line no-unused-vars -- code.js uses it.
const rbSession = (() => {
  const PROMPTS = [
    /[$%❯]/,
    /\S+@\S+[$#%]/, // ann@box:~$
    /\[\S+@.+?\][$#]/, // [ann@box ~]$
    /[~/]\S* ?\$|(?:ba)?sh-[\d.]+[$#]/, // ~/tool $, bash-5.2#
    /PS .*?>/,
  ].map((prompt) => prompt.source);
  /** It may follow the name of an environment, such as "(venv) ". */
  const USER_PROMPT = new RegExp(`^(?:\\(\\S+\\) )?(?:${PROMPTS.join("|")})(?: |$)`);
  const PYTHON_PROMPT = /^(?:>>>|\.\.\.)(?: |$)/;
  const CONTINUATION = /^>(?: |$)/;
  const HERE_DOCUMENT = /(?<!<)<<(?!<)-?\s*\\?(['"]?)([A-Za-z_][\w.-]*)\1/g;
  const ROOT_PROMPT = /^# (?=[a-z./]|\w+=)/;
  const PROSE = / (?:an?|the|to|your?|this|is|or|and|with) /;
  /** An option after the first word, a pipe or a redirection. */
  const SHELL_SYNTAX = /^# \S+ --?\w| (?:\||>>?|&&) /;

  /**
   * "# apt install x" is root's command, and "# install the tool" a remark.
   * @param {string} line @returns {RegExpExecArray | null}
   */
  function rootPrompt(line) {
    const unquoted = line.replace(/"[^"]*"|(?<= )'[^']*'/g, "");
    const isRemark = PROSE.test(unquoted) && !SHELL_SYNTAX.test(unquoted);
    return isRemark ? null : ROOT_PROMPT.exec(line);
  }

  /** @param {string} command @returns {boolean} Whether a shell would wait for another line. */
  function isUnfinished(command) {
    if (/(\\|\||&&)\s*$/.test(command)) return true;
    const bare = command.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|(?<=^|\s)#[^\n]*/gs, "");
    const count = (/** @type {RegExp} */ pattern) => bare.match(pattern)?.length ?? 0;
    const opened = count(/(^|[;&|]|\b(do|then|else) )\s*(for|while|until|if|case)\b|[({]/gm);
    const closed = count(/(^|[;&])\s*(done|fi|esac)\b|}/gm);
    // A case's patterns end in brackets that close nothing.
    const brackets = Math.min(count(/\)/g), count(/\(/g));
    return /['"]/.test(bare) || opened > closed + brackets;
  }

  /**
   * Takes the rest of a command from `lines`.
   * @param {string} first @param {string[]} lines @returns {string}
   */
  function readCommand(first, lines) {
    const takeLine = () => (lines.shift() ?? "").replace(CONTINUATION, "");
    const whole = [];
    // Without the bodies of here-documents, which may hold anything.
    let syntax = "";
    for (let line = first; ; line = takeLine()) {
      whole.push(line);
      syntax += line;
      for (const [, , end] of line.matchAll(HERE_DOCUMENT)) {
        const last = lines.findIndex((next) => next.replace(CONTINUATION, "").trim() === end);
        const body = lines.splice(0, last + 1);
        const hasPrompts = body.every((next) => CONTINUATION.test(next));
        whole.push(...body.map((next) => (hasPrompts ? next.replace(CONTINUATION, "") : next)));
      }
      if (!lines.length || USER_PROMPT.test(lines[0]) || !isUnfinished(syntax)) break;
      syntax += "\n";
    }
    return whole.join("\n");
  }

  /** @param {HTMLElement} pre @returns {string} Of a terminal session, only the commands. */
  function textToCopy(pre) {
    const text = pre.textContent ?? "";
    const lines = text.split("\n");
    const language = pre.querySelector("code")?.className ?? "";
    if (text.startsWith(">>> ")) {
      const typed = lines.filter((line) => PYTHON_PROMPT.test(line));
      return typed.map((line) => line.replace(PYTHON_PROMPT, "")).join("\n");
    }
    const isSession = /console|session|terminal/.test(language);
    const isScript = !isSession && /-(ba|z|k|fi)?sh(ell)?\b/.test(language);
    if (!isSession) {
      const first = lines.find((line) => line.trim() && !(isScript && line.startsWith("#")));
      if (!first?.startsWith("$ ")) return text;
    }
    // In a script, one prompt is a habit of the writer's, and what follows is not output.
    const hasOutput = !isScript || lines.filter((line) => USER_PROMPT.test(line)).length > 1;
    const commands = [];
    while (lines.length) {
      const line = lines.shift() ?? "";
      const prompt = USER_PROMPT.exec(line) ?? (isSession ? rootPrompt(line) : null);
      if (prompt) commands.push(readCommand(line.slice(prompt[0].length), lines));
      else if (!hasOutput) commands.push(line);
    }
    return commands.join("\n").trimEnd() || text;
  }

  return { textToCopy };
})();

//! Reads the files that a page includes, by MkDocs' `--8<--` or by mdBook's `{{#include}}`.

use super::disk::{MAX_MARKDOWN_MIB, Reader};
use super::gate::{Found, Reason};
use super::tool::Tool;
use crate::book::dom::urls;
use crate::book::markdown::Dialect;
use crate::book::markdown::includes::{self, Directive, Includes, Meaning, Source};
use crate::diagnostic::{Diagnostic, Result, Rule, line_of, shown};
use std::path::{Path, PathBuf};

const MAX_DEPTH: usize = 20;
/// Files that each include the next one twice add up to any number.
const MAX_INCLUDES: usize = 20_000;

#[derive(Default)]
pub struct Included {
    pub texts: Includes,
    /// Their real paths.
    pub files: Vec<PathBuf>,
    /// Errors and warnings, each at the page's own line.
    pub problems: Vec<Diagnostic>,
}

/// `text` is that of the page at `path`, with LF line ends.
pub fn read(reader: &mut Reader<'_>, tool: &Tool, path: &str, text: &str) -> Included {
    let mut included = Included::default();
    if tool.dialect == Dialect::MkDocs && tool.snippets.is_none() {
        return included;
    }
    let file = reader.project.root.join(path);
    let mut expander = Expander {
        reader,
        tool,
        open: Vec::new(),
        files: Vec::new(),
        warnings: Vec::new(),
        count: 0,
        length: text.len(),
    };
    let (mut line, mut counted) = (1, 0);
    let mut directives = includes::find(text, tool.dialect);
    if let Some(snippets) = tool
        .snippets
        .as_ref()
        .filter(|own| !own.appended.is_empty())
    {
        directives.push(Directive::at_end_of(text, &snippets.appended));
    }
    for directive in directives {
        line += line_of(&text[counted..], directive.bytes.start - counted) - 1;
        counted = directive.bytes.start;
        expander.open.clear();
        let expanded = expander.expand(&directive, path);
        let mut problems = std::mem::take(&mut expander.warnings);
        problems.extend(expanded.clone().err());
        for problem in problems {
            included.problems.push(problem.at(&file, line));
        }
        let typed = text[directive.bytes].to_owned();
        included.texts.insert(typed, expanded.unwrap_or_default());
    }
    included.files = expander.files;
    included
}

struct Expander<'a, 'b> {
    reader: &'a mut Reader<'b>,
    tool: &'a Tool,
    /// The real file and the part of each include that is under way, outermost first.
    open: Vec<(PathBuf, includes::Part)>,
    files: Vec<PathBuf>,
    warnings: Vec<Diagnostic>,
    count: usize,
    /// In bytes, of the page and all that it has included so far.
    length: usize,
}

impl Expander<'_, '_> {
    /// The text that takes the place of `directive`, which stands in the file at `holder`.
    fn expand(&mut self, directive: &Directive, holder: &str) -> Result<String> {
        let sources = match &directive.meaning {
            Meaning::Text(text) => return Ok(text.clone()),
            Meaning::Files(sources) => sources,
        };
        let mut texts = Vec::new();
        for source in sources {
            texts.push(self.text_of(source, holder)?);
        }
        Ok(texts.join("\n"))
    }

    fn text_of(&mut self, source: &Source, holder: &str) -> Result<String> {
        self.count_in(0)?;
        let Some((path, real)) = self.find(source, holder)? else {
            return Ok(String::new());
        };
        let entry = (real, source.part.clone());
        if self.open.contains(&entry) || self.open.len() == MAX_DEPTH {
            let message = format!(
                "`{}` includes itself, or too many files in a row",
                source.path
            );
            return Err(self.fault(message).help("break the circle"));
        }
        let file = self.reader.read_code(&entry.0).map_err(|error| {
            let message = format!("cannot include `{}`: {}", source.path, error.message);
            Diagnostic {
                help: error.help,
                ..self.fault(message)
            }
        })?;
        let Some(mut text) = source.part.of(&file.text) else {
            let message = format!("`{}` has no part of this name", source.path);
            return Err(self
                .fault(message)
                .help("correct the name, or mark the part there"));
        };
        let is_dedented = self.tool.snippets.iter().any(|own| own.are_dedented);
        if is_dedented && source.part != includes::Part::Whole {
            text = includes::dedented(&text);
        }
        self.files.push(entry.0.clone());
        self.open.push(entry);
        let mut expanded = String::new();
        let mut done = 0;
        for directive in includes::find(&text, self.tool.dialect) {
            expanded.push_str(&text[done..directive.bytes.start]);
            expanded.push_str(&self.expand(&directive, &path)?);
            done = directive.bytes.end;
        }
        expanded.push_str(&text[done..]);
        self.open.pop();
        self.count_in(expanded.len() + expanded.lines().count() * source.indent.len())?;
        Ok(source.framed(&expanded))
    }

    fn count_in(&mut self, length: usize) -> Result<()> {
        self.count += usize::from(length == 0);
        self.length += length;
        if self.count > MAX_INCLUDES || self.length as u64 > MAX_MARKDOWN_MIB << 20 {
            let message =
                format!("this page includes over {MAX_INCLUDES} files or {MAX_MARKDOWN_MIB} MiB");
            let error = Diagnostic::error(Rule::TooLarge, message);
            return Err(error.help("split it into smaller pages"));
        }
        Ok(())
    }

    /// The file's path, and its real one. None if the page goes without it, after a warning.
    fn find(&mut self, source: &Source, holder: &str) -> Result<Option<(String, PathBuf)>> {
        let typed = &source.path;
        if typed.contains("://") {
            let message = format!("`{typed}` is not included, since a build uses no network");
            let warning = self.fault(message).into_warning();
            self.warnings.push(warning.help("include a copy of it"));
            return Ok(None);
        }
        let folders = match &self.tool.snippets {
            Some(snippets) => snippets.folders.clone(),
            None => vec![urls::folder_of(holder).to_owned()],
        };
        let mut missing = Vec::new();
        for folder in folders {
            match self.reader.find(&folder, typed) {
                Found::File(file) => return Ok(Some((file.path.clone(), file.real.clone()))),
                // People leave a snippet out of the site so that it is no page of its own.
                Found::Private(file) if file.reason == Reason::LeftOutByTool => {
                    return Ok(Some((file.path.clone(), file.real.clone())));
                }
                Found::Missing(path) => missing.push(path),
                other => return Err(self.refusal(&other, typed)),
            }
        }
        let ignored = &self.reader.disk.gate.ignored;
        if !missing.iter().any(|path| ignored.would_cover(path)) {
            return Err(self.refusal(&Found::Missing(typed.clone()), typed));
        }
        let message = format!("`{typed}` does not exist, so the page goes without it");
        let help = "git ignores it, so it may be generated: make it, and add it to `publish` \
                    under [book]";
        self.warnings
            .push(self.fault(message).into_warning().help(help));
        Ok(None)
    }

    fn refusal(&self, found: &Found, typed: &str) -> Diagnostic {
        let problem = found.problem(typed);
        let fault = self.fault(format!("cannot include this: {}", problem.message));
        match found {
            Found::Outside => fault.help("move the file into the project"),
            _ => Diagnostic {
                help: problem.help,
                ..fault
            },
        }
    }

    fn fault(&self, message: String) -> Diagnostic {
        let error = Diagnostic::error(Rule::Include, message);
        let holder: Option<&Path> = self.open.last().map(|(file, _)| file.as_path());
        match holder {
            Some(file) => error.detail(format!("{} asks for it", shown(file))),
            None => error,
        }
    }
}

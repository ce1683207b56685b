//! Generates what a page shows in place of source text: coloured code, diagrams and formulas.
//!
//! Each is a pure function of one [`Job`], so a caller may run jobs on any thread, in any order.
//! Results go into the tree last of all, after it has been compared and fingerprinted.

mod cache;
mod code;
mod diagram;
mod formula;

pub use cache::Cache;
pub use code::warm_up;
pub use formula::as_text as formula_as_text;

use crate::book::dom::{Element, Node, collapsed, generated};
use crate::book::format::drawings;
use crate::diagnostic::{Diagnostic, Rule};
use std::path::Path;
use std::sync::Once;

/// The name of each thread that draws.
const DRAWING_THREAD: &str = "drawing";

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Job {
    kind: Kind,
    source: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Kind {
    Code {
        language: String,
    },
    Diagram,
    /// With its dollar signs.
    Formula,
    FormulaBlock,
}

enum Outcome {
    Html(String),
    /// The source is shown, and nothing is wrong with that.
    Plain,
    Failed(Failure),
}

/// Why a diagram or a formula cannot be drawn.
struct Failure {
    reason: String,
    /// Of the fault in the source, from 1.
    line: usize,
    /// GitHub draws it, so its author has nothing to correct.
    is_valid: bool,
}

impl Job {
    /// The job of a `<code>` that names its language, or of a formula.
    fn of(element: &Element) -> Option<Self> {
        let kind = Kind::of(element)?;
        // One that holds a kept block stays as it is.
        let [Node::Text(text)] = element.children.as_slice() else {
            return None;
        };
        Some(Self {
            kind,
            source: text.text.clone(),
        })
    }

    fn run(&self) -> Outcome {
        match &self.kind {
            Kind::Code { language } => match code::colour(language, &self.source) {
                Some(html) => Outcome::Html(html),
                None => Outcome::Plain,
            },
            Kind::Diagram => isolated(|| diagram::draw(&self.source)).sealed(),
            Kind::Formula => isolated(|| formula::within_text(&self.source)).sealed(),
            Kind::FormulaBlock => isolated(|| formula::block(&self.source)).sealed(),
        }
    }

    /// `line` is where the source starts in `file`.
    fn finding(&self, failure: &Failure, file: &Path, line: usize) -> Diagnostic {
        let finding = if failure.is_valid {
            Diagnostic::note(Rule::Diagram, "this diagram is shown as code")
                .help("to show it drawn, save it as a picture and link to that")
        } else if self.kind == Kind::Diagram {
            Diagnostic::warning(Rule::Diagram, "this diagram is shown as code")
                .help("correct it, or write `text` after its fence to show it as code on purpose")
        } else {
            // A line may hold several formulas.
            let formula = shortened(&collapsed(&self.source), 40);
            let message = format!("this formula is shown as its source: {formula}");
            Diagnostic::warning(Rule::Formula, message)
                .help("correct it; if it is no formula, write `\\$` for its dollar signs")
        };
        finding
            .at(file, line + failure.line - 1)
            .detail(&failure.reason)
    }
}

impl Kind {
    fn of(element: &Element) -> Option<Self> {
        if generated::is_formula(element) {
            return Some(Self::Formula);
        }
        if element.tag != "code" {
            return None;
        }
        let language = element.get("class")?.strip_prefix("language-")?;
        let language = language.to_lowercase();
        Some(match language.as_str() {
            "mermaid" => Self::Diagram,
            "math" => Self::FormulaBlock,
            _ => Self::Code { language },
        })
    }

    fn can_fail(&self) -> bool {
        !matches!(self, Self::Code { .. })
    }
}

impl Outcome {
    fn sealed(self) -> Self {
        match self {
            Self::Html(drawing) => Self::Html(drawings::sealed(drawing)),
            other => other,
        }
    }

    fn failed(reason: impl Into<String>) -> Self {
        Self::failed_at(1, reason)
    }

    fn failed_at(line: usize, reason: impl Into<String>) -> Self {
        Self::Failed(Failure {
            reason: reason.into(),
            line,
            is_valid: false,
        })
    }

    #[cfg(feature = "diagrams")]
    fn unsupported(reason: &str) -> Self {
        Self::Failed(Failure {
            reason: reason.into(),
            line: 1,
            is_valid: true,
        })
    }
}

fn shortened(text: &str, max_length: usize) -> String {
    match text.char_indices().nth(max_length) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// The libraries that draw recurse as deeply as their input is nested. So each drawing gets a stack
/// that the largest allowed input fits in, and a panic there fails that drawing alone.
fn isolated(draw: impl FnOnce() -> Outcome + Send) -> Outcome {
    const STACK_BYTES: usize = 64 << 20;
    static HUSHED: Once = Once::new();
    HUSHED.call_once(hush_panics_of_drawings);
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new()
            .name(DRAWING_THREAD.into())
            .stack_size(STACK_BYTES);
        match builder
            .spawn_scoped(scope, draw)
            .map(|thread| thread.join())
        {
            Ok(Ok(outcome)) => outcome,
            Ok(Err(_)) => Outcome::failed("the library that draws it failed"),
            Err(error) => Outcome::failed(format!("drawing could not start: {error}")),
        }
    })
}

/// Such a panic is reported as a warning at the drawing's line, so Rust need not print it too.
fn hush_panics_of_drawings() {
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if std::thread::current().name() != Some(DRAWING_THREAD) {
            print(panic);
        }
    }));
}

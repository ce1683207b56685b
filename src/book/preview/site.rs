//! The files of one build by their addresses, and how they differ from those of an earlier one.

use crate::book::load::{self, Inputs};
use crate::book::plan::{self, Body, Output, Plan};
use crate::book::site_index::HOME;
use crate::diagnostic::{Diagnostic, shown};
use foldhash::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

pub struct Site {
    inputs: Inputs,
    plan: Plan,
    /// Where each address stands in the plan's outputs.
    positions: HashMap<String, usize>,
    /// These draw on every page, so they wait until a browser asks for one.
    extras: OnceLock<Vec<Output>>,
}

impl Site {
    pub fn new(inputs: Inputs, plan: Plan) -> Self {
        let mut positions = HashMap::default();
        for (position, output) in plan.outputs.iter().enumerate() {
            positions.insert(output.address.clone(), position);
        }
        Self {
            inputs,
            plan,
            positions,
            extras: OnceLock::new(),
        }
    }

    pub fn problems(&self) -> Vec<Diagnostic> {
        [&self.plan.refusals[..], &self.plan.findings[..]].concat()
    }

    /// The note on Markdown files that the site lacks. It takes a walk through the project.
    pub fn left_out(&self) -> Option<Diagnostic> {
        load::left_out(&self.inputs)
    }

    pub fn file(&self, address: &str) -> Option<&Body> {
        if let Some(body) = self.planned_file(address) {
            return Some(body);
        }
        let extras = self
            .extras
            .get_or_init(|| plan::extras(&self.inputs, &self.plan));
        let extra = extras.iter().find(|extra| extra.address == address)?;
        Some(&extra.body)
    }

    /// The page that GitHub Pages gives for `docs/a` or `docs`, where there is no such file.
    pub fn page_for_short(&self, address: &str) -> Option<String> {
        if self.positions.contains_key(address) {
            return None;
        }
        let pages = [format!("{address}.html"), format!("{address}/{HOME}")];
        pages
            .into_iter()
            .find(|page| self.positions.contains_key(page))
    }

    fn planned_file(&self, address: &str) -> Option<&Body> {
        let position = *self.positions.get(address)?;
        Some(&self.plan.outputs[position].body)
    }

    /// The warnings about the page at `address`, or about its Markdown.
    pub fn warnings_on(&self, address: &str) -> Vec<&Diagnostic> {
        let pages = &self.inputs.pages;
        let Some(page) = pages.iter().find(|page| page.address == address) else {
            return Vec::new();
        };
        let own_files = [shown(&page.markdown.file), shown(&page.old.file)];
        let mut warnings = Vec::new();
        for finding in &self.plan.findings {
            if !finding.is_note() && own_files.iter().any(|file| **file == *finding.file) {
                warnings.push(finding);
            }
        }
        warnings
    }

    /// The addresses that are new, gone or different.
    pub fn differences_from(&self, earlier: Option<&Self>) -> Vec<String> {
        let Some(earlier) = earlier else {
            return self.positions.keys().cloned().collect();
        };
        let mut addresses = Vec::new();
        for output in &self.plan.outputs {
            let before = earlier.planned_file(&output.address);
            if !before.is_some_and(|before| is_same(before, &output.body)) {
                addresses.push(output.address.clone());
            }
        }
        for address in earlier.positions.keys() {
            if !self.positions.contains_key(address) {
                addresses.push(address.clone());
            }
        }
        addresses
    }

    /// The addresses that are served straight from one of these files or folders.
    pub fn copies_of(&self, paths: &[PathBuf]) -> Vec<String> {
        let mut addresses = Vec::new();
        for output in &self.plan.outputs {
            if let Body::Copy(file) = &output.body
                && paths.iter().any(|path| file.starts_with(path))
            {
                addresses.push(output.address.clone());
            }
        }
        addresses
    }
}

fn is_same(one: &Body, other: &Body) -> bool {
    match (one, other) {
        (Body::Page(one), Body::Page(other)) => Arc::ptr_eq(one, other) || one.html == other.html,
        (Body::Bytes(one), Body::Bytes(other)) => one == other,
        (Body::Copy(one), Body::Copy(other)) => one == other,
        _ => false,
    }
}

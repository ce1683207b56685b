//! The files that draw on every page's text: the search index, the Markdown copies and the `llms`
//! files. They are a step of their own, so that a preview can wait until a browser asks for one.

use super::layout::{LLMS, LLMS_FULL};
use super::outputs::{Output, Role};
use super::{Plan, llms};
use crate::book::load::{Inputs, PageInputs};
use crate::book::render::{self, SearchText, markdown_files};
use crate::book::workers::both;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

pub fn extras(inputs: &Inputs, plan: &Plan) -> Vec<Output> {
    let project = &inputs.project;
    if !project.is_site() {
        return Vec::new();
    }
    let has_markdown = project.book.markdown != Some(false);
    let (mut outputs, for_agents) = both(
        || search_index(plan),
        || has_markdown.then(|| for_agents(inputs, plan)),
    );
    outputs.extend(for_agents.into_iter().flatten());
    let taken: HashSet<&String> = plan.outputs.iter().map(|output| &output.address).collect();
    outputs.retain(|output| !taken.contains(&output.address));
    outputs
}

fn search_index(plan: &Plan) -> Vec<Output> {
    let mut outputs = Vec::new();
    for order in &plan.order.all {
        let mut search_texts: Vec<&SearchText> = Vec::new();
        for &number in &order.numbers {
            search_texts.extend(&plan.pages[number].search_text);
        }
        let search_files = render::search_files(&order.index, &search_texts);
        outputs.extend(search_files.into_iter().map(Output::extra));
    }
    outputs
}

fn for_agents(inputs: &Inputs, plan: &Plan) -> Vec<Output> {
    let project = &inputs.project;
    let mut outputs = Vec::from_iter(inputs.pages.iter().filter_map(markdown_copy));
    let mut full_text = llms::FullText::default();
    for order in &plan.order.all {
        let pages = Vec::from_iter(order.numbers.iter().map(|&number| &inputs.pages[number]));
        outputs.extend(markdown_scripts(&order.index.folder, &pages));
        full_text.add_language(project, &order.index, &pages);
    }
    let translations = plan.order.all[1..].iter().map(|order| &order.index);
    let contents = llms::contents(project, &plan.order.main().index, translations);
    outputs.push(Output::text(LLMS, contents, Role::Extra));
    outputs.push(Output::on_demand(LLMS_FULL, move || full_text.bytes()));
    outputs
}

fn markdown_copy(page: &PageInputs) -> Option<Output> {
    let markdown = Arc::clone(&page.markdown);
    let encoded = move || markdown.saved.encoding.encode(markdown.public_text());
    Some(Output {
        original: Some(page.markdown.found.path.clone()),
        ..Output::on_demand(page.markdown_address.as_ref()?, encoded)
    })
}

/// `pages` are those of one language, in their order.
fn markdown_scripts(folder: &str, pages: &[&PageInputs]) -> Vec<Output> {
    let mut by_script: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for (position, page) in pages.iter().enumerate() {
        if page.markdown_address.is_some() {
            let script = by_script.entry(markdown_files::path_for(folder, position));
            script
                .or_default()
                .push((position, Arc::clone(&page.markdown)));
        }
    }
    let mut outputs = Vec::new();
    for (path, copies) in by_script {
        outputs.push(Output::on_demand(path, move || {
            let mut script = String::new();
            for (position, markdown) in &copies {
                script += &markdown_files::line_for(*position, markdown.public_text());
            }
            script.into()
        }));
    }
    outputs
}

//! The files that draw on every page's text: the search index, the Markdown copies and the `llms`
//! files. They are a step of their own, so that a preview can wait until a browser asks for one.

use super::layout::{LLMS, LLMS_FULL};
use super::outputs::{Body, Output, Role};
use super::{Plan, llms};
use crate::book::load::Inputs;
use crate::book::render::{self, SearchText};
use std::collections::HashSet;

pub fn extras(inputs: &Inputs, plan: &Plan) -> Vec<Output> {
    let project = &inputs.project;
    if !project.is_site() {
        return Vec::new();
    }
    let mut outputs = Vec::new();
    for order in &plan.order.all {
        let mut search_texts: Vec<&SearchText> = Vec::new();
        for &number in &order.numbers {
            search_texts.extend(&plan.pages[number].search_text);
        }
        let search_files = render::search_files(&order.index, &search_texts);
        outputs.extend(search_files.into_iter().map(Output::extra));
    }
    if project.book.markdown != Some(false) {
        outputs.extend(for_agents(inputs, plan));
    }
    let taken: HashSet<&String> = plan.outputs.iter().map(|output| &output.address).collect();
    outputs.retain(|output| !taken.contains(&output.address));
    outputs
}

fn for_agents(inputs: &Inputs, plan: &Plan) -> Vec<Output> {
    let project = &inputs.project;
    let mut outputs = Vec::new();
    for page in &inputs.pages {
        let markdown = &page.markdown;
        if let Some(address) = &page.markdown_address {
            outputs.push(Output {
                address: address.clone(),
                body: Body::Bytes(markdown.saved.encoding.encode(markdown.public_text())),
                role: Role::Extra,
                original: Some(markdown.found.path.clone()),
            });
        }
    }
    let mut full_text = String::new();
    for order in &plan.order.all {
        let mut texts = Vec::new();
        let mut copies = Vec::new();
        for &number in &order.numbers {
            let page = &inputs.pages[number];
            let text = page.markdown.public_text();
            texts.push(text);
            copies.push(page.markdown_address.is_some().then_some(text));
        }
        let scripts = render::markdown_files(&order.index.folder, &copies);
        outputs.extend(scripts.into_iter().map(Output::extra));
        if !full_text.is_empty() {
            full_text.push_str("\n---\n\n");
        }
        full_text += &llms::full_text(project, &order.index, &texts);
    }
    let translations = plan.order.all[1..].iter().map(|order| &order.index);
    let contents = llms::contents(project, &plan.order.main().index, translations);
    outputs.push(Output::text(LLMS, contents, Role::Extra));
    outputs.push(Output::text(LLMS_FULL, full_text, Role::Extra));
    outputs
}

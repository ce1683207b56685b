//! Gives each page its address in the site: the one that it already has, whatever the order of the
//! links to it.

use super::disk::Reader;
use super::markdown_file::MarkdownFile;
use super::old_pages::{is_built_from, read_at};
use super::paths::{is_index, is_readme, page_address};
use crate::book::site_index::HOME;
use crate::diagnostic::Result;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

/// One for each of `files`, whose first is the README.
pub fn assign(reader: &mut Reader<'_>, files: &[Arc<MarkdownFile>]) -> Result<Vec<String>> {
    let mut rivals: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (number, markdown) in files.iter().enumerate().skip(1) {
        let as_plain_file = reader.project.address_of(&markdown.found.path);
        let wanted = match &reader.project.tool {
            Some(tool) => tool.page_address(&as_plain_file),
            None => page_address(&as_plain_file),
        };
        rivals.entry(wanted).or_default().push(number);
    }
    let mut addresses = vec![String::new(); files.len()];
    addresses[0] = HOME.into();
    let mut taken = HashSet::from([HOME.to_owned()]);
    let path_of = |number: usize| files[number].found.path.as_str();

    for (wanted, numbers) in &rivals {
        let second_choice = next_choice(wanted);
        if numbers.len() == 1 && !reader.disk.list.has_page(&second_choice) {
            continue;
        }
        for choice in choices(wanted).take(numbers.len() + 1) {
            let Some(old) = read_at(reader, &choice)?.0 else {
                continue;
            };
            let is_owner = |&&number: &&usize| {
                addresses[number].is_empty() && is_built_from(&old.page, path_of(number))
            };
            if let Some(&owner) = numbers.iter().find(is_owner)
                && taken.insert(choice.clone())
            {
                addresses[owner] = choice;
            }
        }
    }
    for (wanted, mut numbers) in rivals {
        numbers.retain(|&number| addresses[number].is_empty());
        let has_first_claim = |path: &str| match &reader.project.tool {
            Some(tool) => tool.is_folder_page(path),
            None => is_index(path),
        };
        numbers.sort_by_key(|&number| {
            let path = path_of(number);
            (!has_first_claim(path), !is_readme(path), path)
        });
        for number in numbers {
            let free = choices(&wanted).find(|choice| taken.insert(choice.clone()));
            addresses[number] = free.unwrap_or_default();
        }
    }
    Ok(addresses)
}

fn choices(wanted: &str) -> impl Iterator<Item = String> {
    std::iter::successors(Some(wanted.to_owned()), |last| Some(next_choice(last)))
}

/// `a.html`, then `a.md.html`.
fn next_choice(address: &str) -> String {
    format!("{}.md.html", address.trim_end_matches(".html"))
}

//! Finds what an earlier build left in the site, and that may no longer be published.

use super::disk::Reader;
use super::former_pages::FormerPage;
use super::gate::Found;
use super::page::PageInputs;
use crate::files;
use std::collections::HashSet;

/// The addresses that have to leave the site, whatever someone has typed into them.
pub fn addresses(
    reader: &mut Reader<'_>,
    pages: &[PageInputs],
    former_pages: &[FormerPage],
) -> HashSet<String> {
    let (project, list) = (reader.project, reader.disk.list);
    let mut withdrawn: Vec<(String, &String)> = Vec::new();
    let current: HashSet<&String> = pages.iter().map(|page| &page.markdown.found.path).collect();
    for (address, original) in &list.originals {
        if !current.contains(original) && is_private(&reader.find("", original)) {
            withdrawn.push((address.clone(), original));
        }
    }
    for page in former_pages {
        let Some(source) = &page.source else {
            continue;
        };
        let found = reader.find("", source);
        // A source that is gone may have been moved to a private place. Then its text has left the
        // site. If it was only renamed, the page waits for a `redirect_from` to pass its blocks on.
        let is_gone = matches!(found, Found::Missing(_)) && page.holds_work;
        if is_private(&found) || (is_gone && !lives_on(page, pages)) {
            withdrawn.push((page.address.clone(), source));
            // The list forgets the original of a Markdown copy that someone has edited.
            withdrawn.push((project.address_of(source), source));
        }
    }
    let mut addresses = HashSet::new();
    for (address, source) in withdrawn {
        if list.has(&address) && project.output_file(&address) != project.root.join(source) {
            addresses.insert(address);
        }
    }
    addresses.extend(old_backups(reader));
    addresses
}

fn is_private(found: &Found) -> bool {
    matches!(found, Found::Private(_) | Found::Secret)
}

/// Whether one of the site's `pages` has at least three quarters of the former page's text.
fn lives_on(former: &FormerPage, pages: &[PageInputs]) -> bool {
    let mut phrases = Vec::new();
    for passage in &former.passages {
        match words_of(passage).as_slice() {
            [word] => phrases.push([*word, ""]),
            words => phrases.extend(words.windows(2).map(|pair| [pair[0], pair[1]])),
        }
    }
    pages.iter().any(|page| {
        let words = words_of(page.markdown.public_text());
        let mut known: HashSet<[&str; 2]> = words.iter().map(|&word| [word, ""]).collect();
        known.extend(words.windows(2).map(|pair| [pair[0], pair[1]]));
        let shared = phrases.iter().filter(|&phrase| known.contains(phrase));
        shared.count() * 4 >= phrases.len() * 3
    })
}

fn words_of(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty()).collect()
}

/// Earlier releases saved a page beside itself, as `a.html.bak`, then `a.html.bak.1` and so on.
fn old_backups(reader: &Reader<'_>) -> Vec<String> {
    let (project, list) = (reader.project, reader.disk.list);
    let mut backups = Vec::new();
    for page in list.addresses().filter(|address| list.has_page(address)) {
        let later = (1..).map(|number| format!("{page}.bak.{number}"));
        for address in [format!("{page}.bak")].into_iter().chain(later) {
            let file = project.output_file(&address);
            if !file.is_file() {
                break;
            }
            if !list.has(&address) && files::lenient_text(&file).contains("data-ralph-book") {
                backups.push(address);
            }
        }
    }
    backups
}

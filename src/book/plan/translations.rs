//! Tells which pages are translations, by their names: `README.de.md`, `README-zh.md`, `docs/fr/`.
//!
//! A page's *subject* is its address less the language. Pages with one subject translate each
//! other. No address changes.

use crate::book::dom::urls;
use crate::book::language;
use crate::book::load::Inputs;
use crate::book::site_index::HOME;
use crate::diagnostic::{Diagnostic, Rule};
use foldhash::{HashMap, HashSet};
use std::collections::BTreeSet;

pub struct Translations {
    /// The site's own language, and then the others by their tags.
    pub languages: Vec<String>,
    /// By the page's number.
    pages: Vec<Translated>,
    /// The page that each language has on each subject.
    numbers: HashMap<(usize, String), usize>,
    pub findings: Vec<Diagnostic>,
}

struct Translated {
    /// Its place in `languages`.
    language: usize,
    subject: String,
}

/// What the name of a page suggests.
struct Named {
    tag: String,
    subject: String,
    /// The folder that has the language's name, if it is not the file that has it.
    folder: Option<String>,
}

impl Translations {
    pub fn of(inputs: &Inputs) -> Self {
        let own_language = own_language(inputs);
        let mut findings = Vec::new();
        let named = recognised(inputs, &own_language, &mut findings);
        let mut others = BTreeSet::new();
        for name in named.iter().flatten() {
            if !is_same(&name.tag, &own_language) {
                others.insert(name.tag.clone());
            }
        }
        let mut translations = Self {
            languages: [own_language].into_iter().chain(others).collect(),
            pages: Vec::new(),
            numbers: HashMap::default(),
            findings,
        };
        let untagged = inputs
            .pages
            .iter()
            .zip(&named)
            .filter(|(_, name)| name.is_none());
        let taken: HashSet<&String> = untagged.map(|(page, _)| &page.address).collect();
        for (number, (page, name)) in inputs.pages.iter().zip(&named).enumerate() {
            let mut translated = Translated {
                language: 0,
                subject: page.address.clone(),
            };
            if let Some(name) = name {
                let mut tags = translations.languages.iter();
                translated.language = tags.position(|tag| *tag == name.tag).unwrap_or(0);
                let key = (translated.language, name.subject.clone());
                let is_taken = translations.numbers.contains_key(&key)
                    || (translated.language == 0 && taken.contains(&name.subject));
                if !is_taken {
                    translated.subject = key.1;
                }
            }
            let key = (translated.language, translated.subject.clone());
            translations.numbers.insert(key, number);
            translations.pages.push(translated);
        }
        translations
    }

    /// The place of the page's language in `languages`.
    pub fn language_of(&self, number: usize) -> usize {
        self.pages[number].language
    }

    /// The address that places the page in its language's tree.
    pub fn subject_of(&self, number: usize) -> &str {
        &self.pages[number].subject
    }

    /// The page that says in `language` what this one says.
    pub fn counterpart(&self, number: usize, language: usize) -> Option<usize> {
        let key = (language, self.subject_of(number).to_owned());
        self.numbers.get(&key).copied()
    }

    /// The front page's translation, or else the highest page of a folder, or else any page.
    pub fn front_page(&self, language: usize) -> usize {
        let numbers = 0..self.pages.len();
        let own = numbers.filter(|&number| self.language_of(number) == language);
        let highest = own.min_by_key(|&number| {
            let subject = self.subject_of(number);
            (subject.matches('/').count(), !is_folder_page(subject))
        });
        highest.unwrap_or(0)
    }
}

/// That of the front page, which may be in its name.
fn own_language(inputs: &Inputs) -> String {
    let front = &inputs.pages[0].markdown;
    let in_name = language_in_name(&front.found.path);
    let set = front
        .front_matter
        .lang
        .as_ref()
        .or(inputs.project.book.language.as_ref());
    set.cloned().or(in_name).unwrap_or_else(|| "en".into())
}

/// The language of a README that is built by itself, such as `README.de.md`.
pub fn language_in_name(path: &str) -> Option<String> {
    let (name, tag) = language::split_off_tag(split(path).1)?;
    name.eq_ignore_ascii_case("readme").then_some(tag)
}

/// `en` and `en-GB` are one language, but `zh-CN` and `zh-TW` are two.
fn is_same(one: &str, other: &str) -> bool {
    let (one, other) = (
        one.to_ascii_lowercase(),
        other.to_ascii_lowercase().replace('_', "-"),
    );
    one == other
        || one == language::without_variant(&other)
        || other == language::without_variant(&one)
}

/// For each page, its name's language, if the other pages bear that out.
fn recognised(
    inputs: &Inputs,
    own_language: &str,
    notes: &mut Vec<Diagnostic>,
) -> Vec<Option<Named>> {
    let project = &inputs.project;
    let mut named: Vec<Option<Named>> = vec![None];
    for page in &inputs.pages[1..] {
        // Another tool's site keeps that tool's one order.
        let may_be_translation = project.tool.is_none();
        let name = suggested(&project.address_of(&page.markdown.found.path));
        let set = page.markdown.front_matter.lang.as_deref();
        let agrees = |name: &Named| set.is_none_or(|set| is_same(&name.tag, set));
        named.push(name.filter(|name| may_be_translation && agrees(name)));
    }
    let mut pages_on: HashMap<String, usize> = HashMap::default();
    for (page, name) in inputs.pages.iter().zip(&named) {
        let subject = name.as_ref().map_or(&page.address, |name| &name.subject);
        *pages_on.entry(subject.clone()).or_default() += 1;
    }
    let has_counterpart = |name: &Named| pages_on[&name.subject] > 1;
    let mut translated_folders = HashSet::default();
    for (page, name) in inputs.pages.iter().zip(&named) {
        // Any two folders may each have an index, so that proves nothing.
        if let Some(name) = name
            && (language::is_unmistakable(&name.tag)
                || page.markdown.front_matter.lang.is_some()
                || (has_counterpart(name) && !is_folder_page(&name.subject)))
        {
            translated_folders.extend(name.folder.clone());
        }
    }
    let addresses: HashSet<&String> = inputs.pages.iter().map(|page| &page.address).collect();
    for (page, name) in inputs.pages.iter().zip(&mut named) {
        *name = name.take().and_then(|mut name| match &name.folder {
            Some(folder) => translated_folders.contains(folder).then_some(name),
            // People gather the translations of their README in some folder.
            None if is_folder_page(&name.subject) && !addresses.contains(&name.subject) => {
                name.subject = HOME.into();
                Some(name)
            }
            None => has_counterpart(&name).then_some(name),
        });
        if name.as_ref().is_some_and(|name| {
            name.folder.is_none() && name.subject == HOME && is_same(&name.tag, own_language)
        }) {
            let message = format!("this is named as a translation, but into `{own_language}`");
            let note = Diagnostic::note(Rule::Translation, message).in_file(&page.markdown.file);
            notes.push(note.help("set `language` under [book] to that of the front page"));
        }
    }
    named
}

/// `markdown` is the file's path from the top of the site.
fn suggested(markdown: &str) -> Option<Named> {
    let (mut folders, stem) = split(markdown);
    if let Some((name, tag)) = language::split_off_tag(stem) {
        return Some(Named {
            tag,
            subject: subject(&folders, name),
            folder: None,
        });
    }
    let mut names = folders.iter().enumerate();
    let (depth, tag) = names.find_map(|(depth, name)| Some((depth, language::tag(name)?)))?;
    let folder = folders[..=depth].join("/");
    folders.remove(depth);
    Some(Named {
        tag,
        subject: subject(&folders, stem),
        folder: Some(folder),
    })
}

/// A path's folders, and its file's name without the ending.
fn split(path: &str) -> (Vec<&str>, &str) {
    let mut names: Vec<&str> = path.split('/').collect();
    let name = names.pop().unwrap_or_default();
    (names, name.rsplit_once('.').map_or(name, |(stem, _)| stem))
}

fn subject(folders: &[&str], stem: &str) -> String {
    let stem = if stem.eq_ignore_ascii_case("readme") {
        "index"
    } else {
        stem
    };
    let name = format!("{stem}.html");
    [folders, &[name.as_str()]].concat().join("/")
}

fn is_folder_page(address: &str) -> bool {
    urls::name_of(address) == HOME
}

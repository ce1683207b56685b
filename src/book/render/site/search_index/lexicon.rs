//! Gathers the words of all pages into families, such as "install" and "installing", and notes how
//! much each page is about each family. `site-search.js` turns those notes into a ranking.

use super::text::{Place, SearchText};
use super::words;
use crate::book::site_index::IndexedPage;
use foldhash::{HashMap, HashMapExt};
use rust_stemmers::Stemmer;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

/// The words that have one stem.
#[derive(Default)]
pub struct Family {
    /// In lower case, and without accents.
    pub forms: Vec<String>,
    /// Two numbers for each page, with commas: its distance from the one before, and its `Weight`.
    pub pages: String,
    pub page_count: usize,
    last_page: usize,
    is_in_a_name: bool,
    best_place: Place,
}

/// How much one page is about one family.
#[derive(Default)]
struct Weight {
    count: usize,
    place: Place,
    /// How many words the title has, if this is one of them.
    title_length: usize,
    file_name_length: usize,
}

impl Weight {
    /// `length` is that of the page, where 1 is the site's mean.
    fn packed(&self, length: f64) -> usize {
        // As in BM25, each further mention adds less, and a long page needs more of them.
        let count = self.count as f64;
        let mentions = (15.0 * count / (count + 0.6 + 1.4 * length)).ceil() as usize;
        mentions
            | ((self.place as usize) << 4)
            | (self.title_length.min(15) << 6)
            | (self.file_name_length.min(15) << 10)
    }
}

pub struct Lexicon {
    pub families: Vec<Family>,
    stemmer: Stemmer,
    by_stem: HashMap<String, usize>,
    /// So that each word is stemmed only once.
    by_word: HashMap<String, usize>,
}

impl Lexicon {
    pub fn of(pages: &[IndexedPage], texts: &[&SearchText], language: &str) -> Self {
        let mut lexicon = Self {
            families: Vec::new(),
            stemmer: words::stemmer(language),
            by_stem: HashMap::new(),
            by_word: HashMap::new(),
        };
        let total: usize = texts.iter().map(|text| text.sections.len()).sum();
        let mean = total as f64 / texts.len() as f64;
        for (number, (page, text)) in pages.iter().zip(texts).enumerate() {
            let length = text.sections.len() as f64 / mean;
            for (family, weight) in lexicon.weigh(page, text) {
                let family = &mut lexicon.families[family];
                let comma = if family.pages.is_empty() { "" } else { "," };
                let (step, packed) = (number - family.last_page, weight.packed(length));
                let _ = write!(family.pages, "{comma}{step},{packed}");
                family.last_page = number;
                family.page_count += 1;
                family.is_in_a_name |= weight.title_length + weight.file_name_length > 0;
                family.best_place = family.best_place.max(weight.place);
            }
        }
        lexicon
    }

    /// By the family's position.
    fn weigh(&mut self, page: &IndexedPage, text: &SearchText) -> HashMap<usize, Weight> {
        let mut weights = HashMap::<usize, Weight>::with_capacity(text.word_count());
        for (word, usage) in text.words() {
            let weight = weights.entry(self.family_of(word)).or_default();
            weight.count += usize::from(usage.count);
            weight.place = weight.place.max(usage.place);
        }
        let (folders, file_name) = folders_and_name(&page.address);
        for family in self.families_in(folders) {
            let weight = weights.entry(family).or_default();
            weight.place = weight.place.max(Place::Folder);
        }
        for family in self.families_in(&page.title) {
            weights.entry(family).or_default().title_length = words::telling_count(&page.title);
        }
        for family in self.families_in(file_name) {
            weights.entry(family).or_default().file_name_length = words::telling_count(file_name);
        }
        weights
    }

    fn families_in(&mut self, text: &str) -> Vec<usize> {
        let mut families = Vec::new();
        words::each(text, |word| {
            families.push(self.family_of(&words::lowercase(word)));
        });
        families
    }

    fn family_of(&mut self, word: &str) -> usize {
        if let Some(&family) = self.by_word.get(word) {
            return family;
        }
        let form = words::without_accents(word);
        let stem = if word.starts_with(char::is_alphabetic) {
            words::without_accents(&self.stemmer.stem(word))
        } else {
            form.clone()
        };
        let family = *self.by_stem.entry(stem).or_insert(self.families.len());
        if family == self.families.len() {
            self.families.push(Family::default());
        }
        let forms = &mut self.families[family].forms;
        if let Err(position) = forms.binary_search(&form) {
            forms.insert(position, form);
        }
        self.by_word.insert(word.to_owned(), family);
        family
    }

    /// The positions of the families that have a word with each head, in JavaScript's order.
    pub fn by_head(&self) -> BTreeMap<Vec<u16>, Vec<usize>> {
        let mut heads = BTreeMap::<_, Vec<usize>>::new();
        for (position, family) in self.families.iter().enumerate() {
            for form in &family.forms {
                let head = words::head(form).encode_utf16().collect();
                let families = heads.entry(head).or_default();
                if families.last() != Some(&position) {
                    families.push(position);
                }
            }
        }
        heads
    }

    /// The words that a reader most likely meant: those of titles, of headings, then of most pages.
    pub fn likeliest_words(&self, most: usize) -> Vec<&str> {
        let mut families = Vec::from_iter(&self.families);
        families.sort_by_key(|family| {
            let is_in_heading = family.best_place >= Place::Heading;
            Reverse((family.is_in_a_name, is_in_heading, family.page_count))
        });
        let forms = families.into_iter().flat_map(|family| &family.forms);
        let can_be_mistyped = |form: &&str| {
            form.chars().count() > 2
                && !form.contains(|char: char| char.is_ascii_digit() || char == '#')
        };
        let forms = forms.map(String::as_str).filter(can_be_mistyped);
        let mut likeliest = Vec::from_iter(forms.take(most));
        likeliest.sort_unstable();
        likeliest
    }
}

/// A folder's own page goes by the folder's name.
fn folders_and_name(address: &str) -> (&str, &str) {
    let path = address.strip_suffix(".html").unwrap_or(address);
    let path = path.strip_suffix("/index").unwrap_or(path);
    match path.rsplit_once('/') {
        Some(both) => both,
        None if path == "index" => ("", ""),
        None => ("", path),
    }
}

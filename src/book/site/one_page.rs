//! Plans one page: renders its document, carries the kept blocks over, and weighs the old page.

use super::anchors::{self, Anchors};
use super::links::Links;
use super::{Body, Output, Plan, Project, Purpose};
use crate::book::blocks::{Block, Origin};
use crate::book::diff::{Bag, Hash};
use crate::book::html::{Element, newlines};
use crate::book::markdown::Document;
use crate::book::page::{self, Page, fingerprints};
use crate::book::passages::{Passage, outline};
use crate::book::render::{Article, Facts, Highlighter, Settings, Theme};
use crate::book::sync::Pair;
use crate::book::urls::{self, Local};
use crate::diagnostic::{Diagnostic, Result, shown};
use crate::files;
use std::path::Path;

pub struct Pages<'a> {
    pub project: &'a Project,
    pub purpose: Purpose,
    pub theme: &'a Theme,
    pub links: Links<'a>,
    pub anchors: Anchors,
    pub home_title: String,
    pub plan: Plan,
}

/// A page on disk, with its text.
struct Old {
    page: Page,
    text: String,
}

impl Pages<'_> {
    pub fn add(&mut self, index: usize, mut document: Document, highlighter: &mut Highlighter) -> Result<()> {
        let (readme, path) = (self.links.sources[index].file.clone(), self.links.sources[index].page.clone());
        let file = self.project.page_file(&path);
        let old = self.read(&file, &document)?;
        let beside = Some(self.project.page_beside_readme()).filter(|beside| index == 0 && *beside != file);
        let beside = beside.map(|beside| self.read(&beside, &document)).transpose()?.flatten();
        // The page whose blocks are kept.
        let donor = beside.as_ref().or(old.as_ref()).map(|old| &old.page);
        let kept = donor.map(Page::kept_blocks).unwrap_or_default();
        let is_checked_by_hand =
            self.purpose != Purpose::Build && old.as_ref().is_some_and(|old| !old.page.is_generated);
        self.anchors.add(index, kept.iter().flat_map(|block| block.holds.anchors.clone()));
        self.anchors.follow(index, &mut document, &readme);
        let mut article = self.article(index, document, &kept);

        let (mut refusals, mut outside, mut found) = (Vec::new(), Vec::new(), Vec::new());
        if let Some(donor) = donor {
            let passages = outline(&donor.main);
            refusals = page::place(donor, &passages, &mut article.main, &readme);
            (outside, found) = (donor.blocks_outside_article(), passages.passages);
        }
        article.settle_blocks(&outside.iter().map(|(_, block)| *block).collect::<Vec<_>>());
        if !is_checked_by_hand {
            self.weigh_blocks(index, &article, donor, &kept);
        }
        let is_crlf = old
            .as_ref()
            .is_some_and(|old| old.text.split('\n').next().is_some_and(|line| line.ends_with('\r')));
        let shell = self.theme.shell(
            &article,
            &self.facts(index, &article),
            &outside,
            if is_crlf { "\r\n" } else { "\n" },
        )?;
        let wanted = outline(&article.main).passages;
        let listed = article.contents.as_ref().map(|contents| outline(contents).passages).unwrap_or_default();

        let build = self.project.command("build");
        let mut is_lossy = false;
        match &old {
            Some(Old { page, .. }) => {
                if let Some(beside) = &beside {
                    found = outline(&page.main).passages;
                    refusals.extend(blocks_typed_into_copy(page, &beside.page));
                }
                let upcoming = || {
                    wanted
                        .iter()
                        .chain(&listed)
                        .map(Passage::fingerprint)
                        .chain(shell.fingerprints.iter().copied())
                        .collect()
                };
                let pair = Pair {
                    readme: &readme,
                    article: &article.main,
                    wanted: &wanted,
                    page,
                    found: &found,
                    build: &build,
                };
                match self.purpose {
                    Purpose::Build => refusals.splice(0..0, pair.objections(upcoming)).for_each(drop),
                    Purpose::Check { .. } => self.plan.findings.extend(pair.findings(upcoming)),
                }
                is_lossy = !refusals.is_empty();
                if is_checked_by_hand {
                    refusals.clear();
                    self.follow_own_links(index, page);
                }
            }
            None if self.purpose == Purpose::Build => {}
            None => self.plan.findings.push(
                Diagnostic::error("missing-page", "this page has not been built")
                    .in_file(&file)
                    .help(format!("run `{build}`")),
            ),
        }
        drop(found);
        self.plan.kept_blocks += kept.len();
        if self.purpose == Purpose::Build { &mut self.plan.refusals } else { &mut self.plan.findings }
            .extend(refusals);

        let mut html = String::new();
        if self.purpose != (Purpose::Check { exact: false }) {
            fingerprints::stamp(&mut article.main, &{ wanted });
            article.contents.iter_mut().for_each(|contents| fingerprints::stamp(contents, &listed));
            highlighter.highlight(&mut article.main);
            // By these, a later build tells a block that it copied here from one that was typed here.
            let copied: Vec<Hash> =
                kept.iter().filter(|_| beside.is_some()).map(|block| block.fingerprint()).collect();
            html = shell.fill(article.main, article.contents, &copied)?;
        }
        let is_current = old.as_ref().is_some_and(|old| old.text == html);
        if let Some(old) = old.filter(|_| !is_current && self.purpose == Purpose::Check { exact: true }) {
            let same =
                old.text.split_inclusive('\n').zip(html.split_inclusive('\n')).take_while(|(a, b)| a == b);
            let line = same.map(|(line, _)| newlines(line)).sum::<usize>() + 1;
            let finding =
                Diagnostic::error("not-exact", "from this line on, the page is not what a build would write");
            self.plan.findings.push(finding.at(&file, line).help(format!("run `{build}`")));
        }
        self.plan
            .outputs
            .push(Output { path, body: Body::Page { html, is_current, needs_backup: is_lossy } });
        Ok(())
    }

    fn read(&mut self, file: &Path, document: &Document) -> Result<Option<Old>> {
        self.links.inputs.insert(file.into());
        self.project.guard(file)?;
        let text = if file.exists() { files::read_saved(file)?.text } else { String::new() };
        if text.trim().is_empty() {
            return Ok(None);
        }
        let mut page = Page::read(&text, file)?;
        page.yield_blocks_to(&document.root);
        Ok(Some(Old { page, text }))
    }

    fn article(&mut self, index: usize, document: Document, kept: &[&Block]) -> Article {
        let (book, source) = (&self.project.book, &self.links.sources[index]);
        let is_home = index == 0;
        let settings = Settings {
            file: &source.file,
            title: book.title.as_deref().filter(|_| is_home),
            subtitle: book.subtitle.as_deref().filter(|_| is_home),
            name: &if is_home { self.project.name() } else { source.path.clone() },
            toc_depth: book.toc_depth,
        };
        let article =
            Article::new(document.root, &document.front_matter, &settings, kept, &mut self.plan.findings);
        if is_home {
            self.home_title = article.title.clone();
        }
        article
    }

    /// Warns of blocks that have gone stale, and follows the addresses in the kept ones.
    fn weigh_blocks(&mut self, index: usize, article: &Article, donor: Option<&Page>, kept: &[&Block]) {
        let readme = self.links.sources[index].file.clone();
        let page = donor.map_or(&readme, |donor| &donor.file);
        let from_readme = article.main.blocks().into_iter().filter(|block| block.origin == Origin::Readme);
        for (block, file) in
            from_readme.map(|block| (block, &readme)).chain(kept.iter().map(|&block| (block, page)))
        {
            self.plan
                .findings
                .extend(article.staleness(block).into_iter().map(|warning| warning.at(file, block.line)));
        }
        self.anchors.add(index, ["rb:main".into()].into_iter());
        for (url, line) in kept.iter().flat_map(|block| &block.holds.urls) {
            self.links.require(index, url, page, *line);
            self.anchors.note(index, url, page, *line);
        }
    }

    /// A hand-kept page has anchors and links of its own.
    fn follow_own_links(&mut self, index: usize, page: &Page) {
        let known = &anchors::of(&page.main) | &anchors::of(&page.shell);
        let mut all: Vec<(String, usize)> =
            page.kept_blocks().iter().flat_map(|block| block.holds.urls.clone()).collect();
        for root in [&page.shell, &page.main] {
            root.visit(&mut |element| all.extend(urls::of(element).map(|url| (url.into(), element.line))));
        }
        for (url, line) in all {
            self.links.verify(index, &url, &page.file, line);
            let fragment = anchors::fragment_of(&url).filter(|fragment| !known.contains(fragment));
            self.plan
                .findings
                .extend(fragment.map(|fragment| anchors::dead(&fragment, &known).at(&page.file, line)));
        }
    }

    fn facts(&self, index: usize, article: &Article) -> Facts {
        let (book, source) = (&self.project.book, &self.links.sources[index]);
        // Only a picture that is large enough makes a preview. That leaves badges and logos out.
        let is_large = |image: &Element| {
            image.tag == "img" && image.get("width").and_then(|width| width.parse().ok()) >= Some(300)
        };
        let is_bitmap = |image: &Element| image.get("src").is_some_and(|src| !src.ends_with(".svg"));
        let picture = article
            .main
            .find(&|image| is_large(image) && is_bitmap(image))
            .and_then(|path| article.main.along(&path).pop()?.get("src"));
        let image = picture.and_then(|src| match Local::parse(src) {
            Some(local) => self.links.public_url(&urls::join(urls::folder_of(&source.page), &local.path)?),
            None => Some(src.into()),
        });
        Facts {
            description: book
                .description
                .clone()
                .filter(|_| index == 0)
                .unwrap_or_else(|| article.description.clone()),
            source: source.path.rsplit('/').next().unwrap_or("").into(),
            source_url: self.project.in_repository("blob", "", &source.path),
            url: self.links.public_url(&source.page),
            image,
            home_url: (index > 0).then(|| self.links.link_between(index, 0, false)),
            home_title: self.home_title.clone(),
        }
    }
}

/// When blocks come from the page beside the README, one typed into the site's copy would be dropped.
fn blocks_typed_into_copy(copy: &Page, beside: &Page) -> Vec<Diagnostic> {
    let copied = copy.recorded.iter().copied();
    let mut known: Bag<Hash> =
        copied.chain(beside.kept_blocks().iter().map(|block| block.fingerprint())).collect();
    let typed = copy.kept_blocks().into_iter().filter(|block| !known.take(&block.fingerprint()));
    let refusals = typed.map(|block| {
        Diagnostic::error(
            "lost-block",
            format!("the HTML-ONLY block \"{}\" is only in the site's copy of the page", block.label),
        )
        .at(&copy.file, block.line)
        .help(format!(
            "move it to {}, which blocks are taken from; --force drops it, after a backup",
            shown(&beside.file)
        ))
    });
    refusals.collect()
}

//! Plans one page: renders its document, carries the kept blocks over, and weighs the old page.

use super::anchors::{self, Anchors};
use super::links::Links;
use super::old_pages::{OldPages, blocks_typed_into_copy};
use super::{Body, Output, Plan, Project, Purpose};
use crate::book::dom::Element;
use crate::book::dom::blocks::Block;
use crate::book::dom::urls::{self, Local};
use crate::book::drift::Pair;
use crate::book::format::fingerprints;
use crate::book::format::passages::{Passage, outline};
use crate::book::keep::{self, Page};
use crate::book::markdown::Document;
use crate::book::parallel::{both, drop_later};
use crate::book::render::{Article, Facts, Highlighter, Settings, Shell, Theme};
use crate::diagnostic::{Diagnostic, Result, Rule, shown};

pub struct Pages<'a> {
    pub project: &'a Project,
    pub purpose: Purpose,
    pub theme: &'a Theme,
    pub links: Links<'a>,
    pub anchors: Anchors,
    pub home_title: String,
    pub plan: Plan,
}

/// A new page with its kept blocks in place, before it is highlighted and serialised.
struct Draft {
    article: Article,
    shell: Shell,
    passages: Vec<Passage>,
    /// Those of the sidebar.
    entries: Vec<Passage>,
    /// Those of the page whose blocks are kept.
    old_passages: Vec<Passage>,
    refusals: Vec<Diagnostic>,
}

impl Pages<'_> {
    pub fn add(
        &mut self,
        index: usize,
        document: Document,
        mut old: OldPages,
        highlighter: &mut Highlighter,
    ) -> Result<()> {
        [&mut old.own, &mut old.beside]
            .into_iter()
            .flatten()
            .for_each(|old| old.page.yield_blocks_to(&document.blocks));
        let needs_html = self.purpose != Purpose::Check { exact: false };
        old.own
            .iter()
            .filter(|_| self.purpose == Purpose::Build)
            .for_each(|own| highlighter.reuse(&own.page));
        let jobs = if needs_html {
            highlighter.jobs(&document.root)
        } else {
            Vec::new()
        };
        let prepare = || {
            let mut draft = self.draft(index, document, &old)?;
            let needs_backup = self.weigh(index, &mut draft, &old);
            if needs_html {
                fingerprints::stamp(&mut draft.article.main, &draft.passages);
                draft
                    .article
                    .contents
                    .iter_mut()
                    .for_each(|contents| fingerprints::stamp(contents, &draft.entries));
            }
            Ok((draft, needs_backup))
        };
        let (mut draft, needs_backup) = both(prepare, || highlighter.run(jobs)).0?;
        drop_later((
            std::mem::take(&mut draft.passages),
            std::mem::take(&mut draft.old_passages),
        ));
        let mut html = String::new();
        if needs_html {
            highlighter.apply(&mut draft.article.main);
            // By these, a later build tells a block that it copied here from one that was typed here.
            let copied = old
                .beside
                .iter()
                .flat_map(|beside| beside.page.kept_blocks())
                .map(Block::fingerprint);
            html = draft.shell.fill(&draft.article, copied)?;
        }
        let is_current = old.own.as_ref().is_some_and(|old| old.text == html);
        if let Some(own) = old
            .own
            .as_ref()
            .filter(|_| !is_current && self.purpose == Purpose::Check { exact: true })
        {
            let same = own
                .text
                .split_inclusive('\n')
                .zip(html.split_inclusive('\n'))
                .take_while(|(a, b)| a == b);
            let finding = Diagnostic::error(
                Rule::NotExact,
                "from this line on, the page is not what a build would write",
            );
            self.plan.findings.push(
                finding
                    .at(&old.file, same.count() + 1)
                    .help(format!("run `{}`", self.project.command("build"))),
            );
        }
        let path = self.links.sources[index].page.clone();
        self.plan.outputs.push(Output {
            path,
            body: Body::Page {
                html,
                is_current,
                needs_backup,
            },
        });
        drop_later((draft, old));
        Ok(())
    }

    fn draft(&mut self, index: usize, mut document: Document, old: &OldPages) -> Result<Draft> {
        let readme = self.links.sources[index].file.clone();
        let donor = old.donor();
        let kept = donor.map(Page::kept_blocks).unwrap_or_default();
        self.plan.kept_blocks += kept.len();
        self.anchors.add(
            index,
            kept.iter().flat_map(|block| block.holds.anchors.clone()),
        );
        let dress = || {
            self.anchors.follow(index, &mut document, &readme);
            self.article(index, document, &kept)
        };
        let (mut article, old_outline) = both(dress, || {
            donor.map(|donor| outline(&donor.main)).unwrap_or_default()
        });
        // Only a caption's place changes what the article says, and a quick check asks no more than that.
        let needs_places = self.purpose != Purpose::Check { exact: false }
            || kept.iter().any(|block| block.holds.caption);
        let placed = donor
            .filter(|_| needs_places)
            .map(|donor| keep::place(donor, &old_outline, &mut article.main, &readme));
        let refusals = placed.unwrap_or_default();
        let outside = donor.map(Page::blocks_outside_article).unwrap_or_default();
        article.settle_blocks(&outside.iter().map(|(_, block)| *block).collect::<Vec<_>>());
        let css = super::theme_files::extra_css(&mut self.links, index)?;
        let furnish = || {
            let entries = article
                .contents
                .as_ref()
                .map(|contents| outline(contents).passages)
                .unwrap_or_default();
            (
                self.theme.shell(
                    &article,
                    &self.facts(index, &article, css),
                    &outside,
                    old.newline(),
                ),
                entries,
            )
        };
        let ((shell, entries), passages) = both(furnish, || outline(&article.main).passages);
        Ok(Draft {
            shell: shell?,
            passages,
            entries,
            old_passages: old_outline.passages,
            refusals,
            article,
        })
    }

    /// Reports on the page that is there now. Gives whether a build would lose some of it.
    fn weigh(&mut self, index: usize, draft: &mut Draft, old: &OldPages) -> bool {
        let (readme, build) = (
            self.links.sources[index].file.clone(),
            self.project.command("build"),
        );
        let (is_build, mut refusals) = (
            self.purpose == Purpose::Build,
            std::mem::take(&mut draft.refusals),
        );
        let own = old.own.as_ref().map(|own| &own.page);
        if let Some(page) = own {
            refusals.extend(page.other_source(&readme).filter(|_| index == 0).map(|other| {
                Diagnostic::error(Rule::OtherSource, format!("this page was built from {}", shown(&other)))
                    .at(&page.file, page.main.line)
                    .help("write the new page elsewhere with --out, or pass --force to replace this one")
            }));
            if let Some(beside) = &old.beside {
                draft.old_passages = outline(&page.main).passages;
                refusals.extend(blocks_typed_into_copy(page, &beside.page));
            }
            let upcoming = || {
                let passages = draft.passages.iter().chain(&draft.entries);
                passages
                    .map(Passage::fingerprint)
                    .chain(draft.shell.fingerprints.iter().copied())
                    .collect()
            };
            let (article, wanted, found) =
                (&draft.article.main, &draft.passages, &draft.old_passages);
            let pair = Pair {
                readme: &readme,
                article,
                wanted,
                page,
                found,
                build: &build,
            };
            if is_build {
                refusals.extend(pair.objections(upcoming));
            } else {
                self.plan.findings.extend(pair.findings(upcoming));
            }
        } else if !is_build {
            let finding = Diagnostic::error(Rule::MissingPage, "this page has not been built");
            self.plan
                .findings
                .push(finding.in_file(&old.file).help(format!("run `{build}`")));
        }
        // To check a hand-kept page is not to plan its replacement.
        if let Some(page) = own.filter(|page| !is_build && !page.is_generated) {
            self.follow_own_links(index, page);
            return false;
        }
        self.weigh_blocks(index, &draft.article, old.donor());
        let is_lossy = own.is_some() && !refusals.is_empty();
        if is_build {
            &mut self.plan.refusals
        } else {
            &mut self.plan.findings
        }
        .extend(refusals);
        is_lossy
    }

    fn article(&mut self, index: usize, document: Document, kept: &[&Block]) -> Article {
        let (book, source) = (&self.project.book, &self.links.sources[index]);
        let is_home = index == 0;
        let settings = Settings {
            file: &source.file,
            title: book.title.as_deref().filter(|_| is_home),
            subtitle: book.subtitle.as_deref().filter(|_| is_home),
            name: &if is_home {
                self.project.name()
            } else {
                source.path.clone()
            },
            toc_depth: book.toc_depth,
        };
        let article = Article::new(document, &settings, kept, &mut self.plan.findings);
        if is_home {
            self.home_title = article.title.clone();
        }
        article
    }

    /// Warns of blocks that have gone stale, and follows the addresses in the kept ones.
    fn weigh_blocks(&mut self, index: usize, article: &Article, donor: Option<&Page>) {
        let kept = donor.map(Page::kept_blocks).unwrap_or_default();
        let readme = self.links.sources[index].file.clone();
        let page = donor.map_or(&readme, |donor| &donor.file);
        let from_readme = article.own_blocks.iter();
        for (block, file) in from_readme
            .map(|block| (block, &readme))
            .chain(kept.iter().map(|&block| (block, page)))
        {
            self.plan.findings.extend(
                article
                    .staleness(block)
                    .into_iter()
                    .map(|warning| warning.at(file, block.line)),
            );
        }

        for (url, line) in kept.iter().flat_map(|block| &block.holds.urls) {
            self.links.require(index, url, page, *line);
            self.anchors.note(index, url, page, *line);
        }
    }

    /// A hand-kept page has anchors and links of its own.
    fn follow_own_links(&mut self, index: usize, page: &Page) {
        let known = &anchors::of(&page.main, page.main.blocks())
            | &anchors::of(&page.shell, page.shell.blocks());
        let mut all: Vec<(String, usize)> = page
            .kept_blocks()
            .iter()
            .flat_map(|block| block.holds.urls.clone())
            .collect();
        for root in [&page.shell, &page.main] {
            root.visit(&mut |element| {
                all.extend(urls::of(element).map(|url| (url.into(), element.line)))
            });
        }
        for (url, line) in all {
            self.links.verify(index, &url, &page.file, line);
            let fragment = anchors::fragment_of(&url).filter(|fragment| !known.contains(fragment));
            self.plan.findings.extend(
                fragment.map(|fragment| anchors::dead(&fragment, &known).at(&page.file, line)),
            );
        }
    }

    fn facts(&self, index: usize, article: &Article, css: String) -> Facts {
        let (book, source) = (&self.project.book, &self.links.sources[index]);
        // Only a picture that is large enough makes a preview. That leaves badges and logos out.
        let is_large = |image: &Element| {
            image.tag == "img"
                && image.get("width").and_then(|width| width.parse().ok()) >= Some(300)
        };
        let is_bitmap =
            |image: &Element| image.get("src").is_some_and(|src| !src.ends_with(".svg"));
        let picture = article
            .main
            .find(&|image| is_large(image) && is_bitmap(image))
            .and_then(|path| article.main.at(&path)?.get("src"));
        let image = picture.and_then(|src| match Local::parse(src) {
            Some(local) => self
                .links
                .public_url(&urls::join(urls::folder_of(&source.page), &local.path)?),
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
            css,
            home_url: (index > 0).then(|| self.links.link_between(index, 0, false)),
            home_title: self.home_title.clone(),
        }
    }
}

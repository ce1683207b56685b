//! Works out what each address in a document becomes in its page, and which of them are dead.

use super::anchors::{Anchors, fragment_of};
use super::layout::Layout;
use crate::book::dom::Element;
use crate::book::dom::urls::{self, Local};
use crate::book::load::{Link, PageInputs, Size, Target, beyond_the_site, offset_in};
use crate::diagnostic::{Diagnostic, shown};
use foldhash::HashMap;
use std::path::Path;

/// Each by the address as it was written.
#[derive(Default, PartialEq)]
pub struct Rewrites {
    links: HashMap<String, Rewrite>,
    pictures: HashMap<String, Rewrite>,
}

#[derive(PartialEq)]
struct Rewrite {
    url: String,
    size: Option<Size>,
}

/// Follows the links of one page.
pub struct Follower<'a> {
    pub layout: &'a Layout<'a>,
    /// Those of every page, by number.
    pub anchors: &'a [Anchors<'a>],
    pub number: usize,
    pub findings: Vec<Diagnostic>,
}

impl<'a> Follower<'a> {
    pub fn follow_all(&mut self) -> Rewrites {
        let page = self.page();
        let mut rewrites = Rewrites::default();
        for link in &page.markdown.links {
            let Some(url) = self.rewritten(link) else {
                continue;
            };
            let size = match &link.target {
                Target::File(file) => file.size,
                _ => None,
            };
            if link.is_href && url != link.url {
                let rewrite = Rewrite { url, size };
                rewrites.links.insert(link.url.clone(), rewrite);
            } else if !link.is_href {
                let rewrite = Rewrite { url, size };
                rewrites.pictures.insert(link.url.clone(), rewrite);
            }
        }
        self.check_fixed_fragments();
        rewrites
    }

    fn page(&self) -> &'a PageInputs {
        &self.layout.inputs.pages[self.number]
    }

    fn rewritten(&mut self, link: &Link) -> Option<String> {
        let (layout, page) = (self.layout, self.page());
        let project = &layout.inputs.project;
        let path_end = link.url.find(['?', '#']).unwrap_or(link.url.len());
        let rest = &link.url[path_end..];
        let path = match &link.target {
            Target::ThisPage => return Some(self.link_to_page(link, self.number, rest)),
            Target::FrontPage => return Some(self.link_to_page(link, 0, rest)),
            Target::Page(file) | Target::PlainText(file) if layout.page_of(file).is_none() => {
                match beyond_the_site(project, &file.path) {
                    Ok(url) => url,
                    Err(problem) => {
                        self.findings
                            .push(problem.at(&page.markdown.file, link.line));
                        return None;
                    }
                }
            }
            Target::Page(file) => {
                return Some(self.link_to_page(link, layout.page_of(file)?, rest));
            }
            Target::PlainText(file) => {
                let shown = &layout.inputs.pages[layout.page_of(file)?];
                let address = shown.markdown_address.as_ref().unwrap_or(&shown.address);
                return Some(layout.link(&page.address, address));
            }
            Target::File(file) if project.is_site() => layout.link_to_file(&page.address, file),
            Target::File(file) => {
                project.link_from_lone_page(&Local::parse(&link.url)?.path, &file.path)
            }
            Target::Elsewhere(url) => url.clone(),
            Target::Broken(broken) => match layout.reached_by(broken) {
                Some(address) => layout.link(&page.address, address),
                None => {
                    let problem = broken.problem.clone();
                    self.findings
                        .push(problem.at(&page.markdown.file, link.line));
                    return None;
                }
            },
        };
        Some(path + rest)
    }

    /// `rest` is the link's query and fragment.
    fn link_to_page(&mut self, link: &Link, target: usize, rest: &str) -> String {
        let (query, hash) = rest.split_at(rest.find('#').unwrap_or(rest.len()));
        let stays = matches!(link.target, Target::ThisPage) || !hash.is_empty();
        let mut url = String::new();
        if target != self.number || !stays {
            let address = &self.layout.inputs.pages[target].address;
            url = self.layout.link(&self.page().address, address);
        }
        url.push_str(query);
        let Some(fragment) = fragment_of(hash) else {
            return url + hash;
        };
        match self.anchors[target].meant_by(&fragment) {
            Some(anchor) if anchor != fragment => format!("{url}#{}", urls::encode(&anchor)),
            Some(_) => url + hash,
            None => {
                self.report_dead(target, &fragment, &self.page().markdown.file, link.line);
                url + hash
            }
        }
    }

    /// Those in blocks and in README-ONLY text, which are never rewritten.
    fn check_fixed_fragments(&mut self) {
        let (markdown, old) = (&self.page().markdown, &self.page().old);
        let in_blocks = markdown.blocks.iter().flat_map(|block| &block.holds.urls);
        for (url, line) in in_blocks.chain(&markdown.readme_only_urls) {
            self.check_fragment(url, &markdown.file, *line);
        }
        if let Some(page) = old.with_blocks() {
            for (url, line) in page.kept_blocks().iter().flat_map(|kept| &kept.holds.urls) {
                self.check_fragment(url, &page.file, *line);
            }
        }
    }

    fn check_fragment(&mut self, url: &str, file: &Path, line: usize) {
        if let Some(fragment) = fragment_of(url)
            && self.anchors[self.number].meant_by(&fragment).is_none()
        {
            self.report_dead(self.number, &fragment, file, line);
        }
    }

    fn report_dead(&mut self, target: usize, fragment: &str, file: &Path, line: usize) {
        let mut finding = self.anchors[target].dead(fragment).at(file, line);
        let source = &self.layout.inputs.pages[target].markdown.file;
        if source != file {
            let detail = format!("it was looked for in the page of {}", shown(source));
            finding = finding.detail(detail);
        }
        self.findings.push(finding);
    }
}

impl Rewrites {
    pub fn apply(&self, root: &mut Element) {
        root.visit_mut(&mut |element| {
            let mut size = None;
            for (name, value) in &mut element.attributes {
                if urls::is_attribute(name) {
                    size = self.apply_to(name, value).or(size);
                }
            }
            if element.tag == "img" {
                if let Some(size) = size {
                    size.apply(element);
                }
                element.set("loading", "lazy");
            }
        });
    }

    /// Gives the size of the first picture that the attribute names.
    fn apply_to(&self, name: &str, value: &mut String) -> Option<Size> {
        let rewrites = match name {
            "href" => &self.links,
            _ => &self.pictures,
        };
        let mut rewritten = String::new();
        let mut done = 0;
        let mut size = None;
        for url in urls::in_attribute(name, value) {
            if let Some(rewrite) = rewrites.get(url) {
                let start = offset_in(value, url);
                rewritten.extend([&value[done..start], &rewrite.url]);
                done = start + url.len();
                size = size.or(rewrite.size);
            }
        }
        if done > 0 {
            *value = rewritten + &value[done..];
        }
        size
    }
}

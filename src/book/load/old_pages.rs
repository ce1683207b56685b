//! Reads the pages that a new page replaces or takes its blocks from.

use super::disk::{Disk, MAX_TEXT_MIB, Reader};
use super::list::checksum_at;
use super::markdown_file::MarkdownFile;
use super::needs::{Holder, Needs};
use super::paths::outside;
use super::project::Project;
use crate::book::dom::blocks::Block;
use crate::book::dom::urls;
use crate::book::format::header::RecordedSource;
use crate::book::keep::Page;
use crate::book::site_index::HOME;
use crate::diagnostic::Result;
use crate::files::{self, Snapshot};
use std::path::{Path, PathBuf};

pub struct OldPage {
    pub page: Page,
    pub text: String,
}

/// What is at a page's address now.
pub struct Standing {
    page: Option<Box<OldPage>>,
    seen: Snapshot,
    /// Those that were read for it.
    files: Vec<PathBuf>,
}

impl Standing {
    pub fn read(disk: &Disk<'_>, address: &str) -> Result<Self> {
        let mut reader = disk.reader();
        let (page, seen) = read_at(&mut reader, address)?;
        let files = std::mem::take(&mut reader.trail.files);
        Ok(Self { page, seen, files })
    }

    /// A lone page has a known address, so it can be read while its README is. If that fails, the
    /// error comes again when the page is needed.
    pub fn of_lone_page(disk: &Disk<'_>) -> Option<Self> {
        if disk.project.is_site() {
            return None;
        }
        Self::read(disk, HOME).ok()
    }
}

/// All that bears on one new page.
pub struct OldPages {
    /// Where the new page goes, and what was there.
    pub file: PathBuf,
    pub seen: Snapshot,
    pub is_ignored: bool,
    /// Whether the site can have the Markdown: no other file of the user's is in its place.
    pub has_room_for_markdown: bool,
    /// The one that will be replaced.
    pub own: Option<Box<OldPage>>,
    /// The Markdown file that it was built from, if that is another and is still there.
    pub other_source: Option<PathBuf>,
    /// For a site's front page, the one beside the README.
    pub beside: Option<Box<OldPage>>,
    /// One at an earlier address, whose blocks have not yet moved.
    pub moved: Option<Box<OldPage>>,
    /// What its blocks refer to, and those of its Markdown.
    pub needs: Needs,
    /// What is wrong with the other addresses of a page that is kept by hand.
    pub hand_kept_needs: Needs,
}

impl OldPages {
    pub fn read(
        reader: &mut Reader<'_>,
        markdown: &MarkdownFile,
        standing: Standing,
        address: &str,
        earlier_addresses: &[String],
    ) -> Result<Self> {
        let project = reader.project;
        let sources = [markdown.file.clone(), markdown.found.real.clone()];
        reader.trail.files.extend(sources);
        let file = project.output_file(address);
        let (own, seen) = (standing.page, standing.seen);
        reader.trail.files.extend(standing.files);
        let mut old = Self {
            is_ignored: own.is_some() && reader.disk.gate.ignored.covers(&file, false),
            has_room_for_markdown: has_room_for(reader, markdown),
            other_source: None,
            beside: None,
            moved: None,
            needs: Needs::default(),
            hand_kept_needs: Needs::default(),
            file,
            seen,
            own,
        };
        if let Some(own) = &old.own {
            old.other_source = other_source(project, &own.page, markdown);
        }
        if address == HOME && project.page_beside_readme != old.file {
            let (beside, _) = read(reader, &project.page_beside_readme)?;
            old.beside = beside.filter(|old| other_source(project, &old.page, markdown).is_none());
        }
        for earlier in earlier_addresses {
            if old.kept_blocks().is_empty() && reader.disk.list.has_page(earlier) {
                let (moved, _) = read_at(reader, earlier)?;
                old.moved = moved.filter(|moved| !moved.page.kept_blocks().is_empty());
            }
        }
        let all = [&mut old.own, &mut old.beside, &mut old.moved];
        for old in all.into_iter().flatten() {
            old.page.yield_blocks_to(&markdown.blocks);
        }
        old.follow_addresses(reader, markdown, address);
        Ok(old)
    }

    /// The page whose blocks are kept.
    pub fn with_blocks(&self) -> Option<&Page> {
        let old = [&self.beside, &self.moved, &self.own];
        old.into_iter().flatten().next().map(|old| &old.page)
    }

    pub fn kept_blocks(&self) -> Vec<&Block> {
        self.with_blocks()
            .map(Page::kept_blocks)
            .unwrap_or_default()
    }

    pub fn newline(&self) -> &'static str {
        let text = self.own.as_ref().map_or("", |old| &old.text);
        match text.split('\n').next() {
            Some(line) if line.ends_with('\r') => "\r\n",
            _ => "\n",
        }
    }

    fn follow_addresses(
        &mut self,
        reader: &mut Reader<'_>,
        markdown: &MarkdownFile,
        address: &str,
    ) {
        let of_tool = reader
            .project
            .tool
            .as_ref()
            .map(|tool| tool.folder_at(address));
        let folder = match address {
            _ if let Some(folder) = &of_tool => folder,
            HOME => &reader.project.top,
            _ => urls::folder_of(&markdown.found.path),
        };
        let holder = |file| Holder {
            folder,
            address,
            file,
        };
        let mut needs = Needs::default();
        for (url, line) in markdown.blocks.iter().flat_map(|block| &block.holds.urls) {
            needs.add(reader, &holder(&markdown.file), url, *line);
        }
        if let Some(page) = self.with_blocks() {
            for (url, line) in page.kept_blocks().iter().flat_map(|kept| &kept.holds.urls) {
                needs.add(reader, &holder(&page.file), url, *line);
            }
        }
        let mut hand_kept_needs = Needs::default();
        if let Some(own) = &self.own
            && !own.page.is_generated
        {
            for (url, line) in urls_outside_blocks(&own.page) {
                hand_kept_needs.verify(reader, &holder(&own.page.file), url, line);
            }
        }
        self.needs = needs;
        self.hand_kept_needs = hand_kept_needs;
    }
}

fn has_room_for(reader: &Reader<'_>, markdown: &MarkdownFile) -> bool {
    let Some(out) = &reader.project.out else {
        return false;
    };
    let address = reader.project.address_of(&markdown.found.path);
    let copy = out.join(&address);
    let is_the_same = || {
        let is_public_text = |text: String| text == files::with_lf(markdown.public_text().into());
        files::resolved(&copy) == markdown.found.real
            || files::read_text(&copy).is_ok_and(is_public_text)
    };
    reader.disk.list.has(&address) || copy.symlink_metadata().is_err() || is_the_same()
}

/// Each with its line.
pub fn urls_outside_blocks(page: &Page) -> Vec<(&str, usize)> {
    let mut all = Vec::new();
    for root in [&page.shell, &page.main] {
        root.visit(&mut |element| all.extend(urls::of(element).map(|url| (url, element.line))));
    }
    all
}

/// The page at `address`. A file of our own that is no page, such as a forward, counts as none.
pub fn read_at(reader: &mut Reader<'_>, address: &str) -> Result<(Option<Box<OldPage>>, Snapshot)> {
    let file = reader.project.output_file(address);
    let list = reader.disk.list;
    if list.has_file(address) && file.is_file() {
        let seen = Snapshot::take(&file)?;
        if list.vouches_for(address, &checksum_at(&file)?) {
            reader.trail.files.push(file);
            return Ok((None, seen));
        }
    }
    read(reader, &file)
}

fn read(reader: &mut Reader<'_>, file: &Path) -> Result<(Option<Box<OldPage>>, Snapshot)> {
    let project = reader.project;
    reader.trail.files.push(file.into());
    if file.symlink_metadata().is_err() {
        return Ok((None, Snapshot::Absent));
    }
    let real = files::resolved(file);
    let is_in_site = project.out.iter().any(|out| real.starts_with(out));
    if !is_in_site && !real.starts_with(&project.root) {
        return Err(outside(&project.root).in_file(file));
    }
    if real != file {
        reader.trail.files.push(real);
        if !file.exists() {
            return Ok((None, Snapshot::Absent));
        }
    }
    let saved = reader.read(file, MAX_TEXT_MIB)?;
    // A crash of the machine can leave a new file empty.
    if saved.text.trim().is_empty() {
        return Ok((None, saved.snapshot));
    }
    let old = OldPage {
        page: Page::read(&saved.text, file)?,
        text: saved.text,
    };
    Ok((Some(Box::new(old)), saved.snapshot))
}

/// What a page records as its source. A lone page stands beside it, wherever the root is.
pub fn source_record<'a>(project: &Project, path: &'a str) -> &'a str {
    if project.is_site() {
        return path;
    }
    urls::name_of(path)
}

pub fn is_built_from(page: &Page, path: &str) -> bool {
    let name = urls::name_of(path);
    match page.source() {
        Some(RecordedSource::Path(recorded)) => recorded == path || recorded == name,
        Some(RecordedSource::Name(recorded)) => recorded.eq_ignore_ascii_case(name),
        None => false,
    }
}

fn other_source(project: &Project, page: &Page, markdown: &MarkdownFile) -> Option<PathBuf> {
    if is_built_from(page, &markdown.found.path) {
        return None;
    }
    let (RecordedSource::Path(recorded) | RecordedSource::Name(recorded)) = page.source()?;
    let other = if recorded.contains('/') {
        project.root.join(recorded)
    } else {
        files::find(files::parent(&markdown.file), recorded)?
    };
    let is_other = other.canonicalize().ok()? != markdown.found.real;
    is_other.then_some(other)
}

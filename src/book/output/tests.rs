//! What only a pause between the stages can show.

use super::Changes;
use crate::book::load::{self, Inputs, Project, Request};
use crate::book::plan::{self, Plan};
use crate::book::workers::Workers;
use crate::diagnostic::Rule;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

/// A site of three pages, with what a preview keeps between its builds.
struct Site {
    folder: tempfile::TempDir,
    loaded: load::Cache,
    planned: plan::Cache,
}

impl Site {
    fn new() -> Self {
        let mut site = Self {
            folder: tempfile::tempdir().unwrap(),
            loaded: load::Cache::default(),
            planned: plan::Cache::default(),
        };
        site.save("README.md", "# Home\n\n[a](a.md) [b](b.md#Part)\n");
        site.save("a.md", "# A\n\nText.\n");
        site.save("b.md", "# B\n\nText.\n");
        site
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    fn save(&mut self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
        self.loaded.forget(&[self.path(name)]);
    }

    fn plan(&mut self) -> (Inputs, Plan) {
        let request = Request {
            path: Some(self.path("")),
            out: Some(self.path("")),
            ..Request::default()
        };
        let (project, workers) = (Project::open(&request).unwrap(), Workers::default());
        let inputs = load::load(&project, &mut self.loaded, &workers).unwrap();
        let plan = plan::pages(&inputs, &mut self.planned, &workers).unwrap();
        (inputs, plan)
    }

    /// Which pages the save has planned again. The result must be that of a fresh plan.
    fn redone_by(&mut self, name: &str, text: &str) -> Vec<bool> {
        let (_, before) = self.plan();
        self.save(name, text);
        let (_, after) = self.plan();
        self.loaded = load::Cache::default();
        self.planned = plan::Cache::default();
        let (_, fresh) = self.plan();
        assert_eq!(after.findings, fresh.findings);
        let mut redone = Vec::new();
        for (number, page) in after.pages.iter().enumerate() {
            assert_eq!(page.html, fresh.pages[number].html);
            redone.push(!Arc::ptr_eq(page, &before.pages[number]));
        }
        redone
    }
}

#[test]
fn a_save_redoes_only_the_pages_that_it_changes() {
    let mut site = Site::new();
    assert_eq!(
        site.redone_by("a.md", "# A\n\nMore.\n"),
        [false, true, false]
    );
    assert_eq!(
        site.redone_by("b.md", "# B\n\n## Part\n"),
        [true, false, true]
    );
    assert_eq!(site.redone_by("a.md", "# Renamed\n"), [true, true, true]);
    assert_eq!(site.redone_by("other.txt", ""), [false, false, false]);
}

#[test]
fn a_page_that_is_saved_during_a_build_stays_as_it_was_saved() {
    let (mut site, workers) = (Site::new(), Workers::default());
    let (inputs, plan) = site.plan();
    let changes = Changes::new(&inputs, &plan, &[], &workers).unwrap();
    site.save("a.html", "Saved just now");
    let refusal = changes.apply(&workers).err().unwrap();
    assert_eq!(refusal.rule, Rule::ChangedFile);
    assert_eq!(
        fs::read_to_string(site.path("a.html")).unwrap(),
        "Saved just now"
    );

    let later = Changes::new(&inputs, &plan, &[], &workers).unwrap();
    assert!(
        later
            .obstacles
            .iter()
            .any(|refusal| refusal.file.ends_with("a.html"))
    );
}

#[test]
fn a_save_that_makes_a_page_private_or_public_takes_effect_at_once() {
    let mut site = Site::new();
    let saves = [
        ("a.md", "---\ndraft: true\n---\n", "index.html b.html"),
        (".gitignore", "b.md\n", "index.html"),
        ("a.md", "# A\n", "index.html a.html"),
        (".gitignore", "", "index.html a.html b.html"),
    ];
    site.plan();
    for (name, text, expected) in saves {
        site.save(name, text);
        let (inputs, _) = site.plan();
        let addresses: Vec<&str> = inputs.pages.iter().map(|page| &*page.address).collect();
        assert_eq!(addresses.join(" "), expected);
        assert!(site.loaded.paths().contains(&site.path(name)));
    }
}

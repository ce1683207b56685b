//! Loads and plans again after a save, and keeps what that save did not touch.

use super::site::Site;
use crate::book::load::{self, Project, Request};
use crate::book::plan;
use crate::book::workers::Workers;
use crate::diagnostic::{Diagnostic, Result};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

const RETRY_AFTER: Duration = Duration::from_millis(250);

pub struct Builder {
    request: Request,
    loaded: load::Cache,
    planned: plan::Cache,
    /// When the project last failed to open, unless it has opened since.
    failed_to_open: Option<Instant>,
}

pub struct Built {
    /// None if an error stopped the build.
    pub site: Option<Arc<Site>>,
    pub problems: Vec<Diagnostic>,
}

impl Builder {
    pub fn new(request: Request) -> Self {
        Self {
            request,
            loaded: load::Cache::default(),
            planned: plan::Cache::default(),
            failed_to_open: None,
        }
    }

    pub fn build(&mut self, saved: &[PathBuf]) -> Built {
        self.loaded.forget(saved);
        match self.load_and_plan() {
            Ok(site) => Built {
                problems: site.problems(),
                site: Some(Arc::new(site)),
            },
            Err(error) => Built {
                site: None,
                problems: vec![error],
            },
        }
    }

    fn load_and_plan(&mut self) -> Result<Site> {
        let opened = Project::open(&self.request);
        self.failed_to_open = opened.is_err().then(Instant::now);
        let workers = Workers::default();
        let inputs = load::load(&opened?, &mut self.loaded, &workers)?;
        let plan = plan::pages(&inputs, &mut self.planned, &workers)?;
        Ok(Site::new(inputs, plan))
    }

    /// A project that does not open has no list of inputs, so no watch would tell of its mending.
    pub fn wants_retry(&self) -> bool {
        self.failed_to_open
            .is_some_and(|time| time.elapsed() >= RETRY_AFTER)
    }

    /// Every path that a build has read or looked for.
    pub fn inputs(&self) -> BTreeSet<PathBuf> {
        self.loaded.paths()
    }

    /// The folders in which any new entry may matter.
    pub fn listed_folders(&self) -> BTreeSet<PathBuf> {
        self.loaded.folders()
    }
}

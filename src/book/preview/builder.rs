//! Loads and plans again after a save, and keeps what that save did not touch.

use super::site::Site;
use crate::book::load::{self, Project, Request};
use crate::book::plan;
use crate::book::workers::Workers;
use crate::diagnostic::{Diagnostic, Result, Rule};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

const RETRY_AFTER: Duration = Duration::from_millis(250);

pub struct Builder {
    request: Request,
    loaded: load::Cache,
    planned: plan::Cache,
    /// When to build again unasked, after a failure whose end no watch would tell of.
    retry_at: Option<Instant>,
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
            retry_at: None,
        }
    }

    pub fn build(&mut self, saved: &[PathBuf]) -> Built {
        self.loaded.forget(saved);
        let project = Project::open(&self.request);
        let has_opened = project.is_ok();
        let site = project.and_then(|project| self.load_and_plan(&project));
        // A project that does not open has no list of inputs to watch. A read may have failed
        // only because too many files were open.
        let should_retry = !has_opened || site.as_ref().is_err_and(|error| error.rule == Rule::Io);
        self.retry_at = should_retry.then(|| Instant::now() + RETRY_AFTER);
        match site {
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

    fn load_and_plan(&mut self, project: &Project) -> Result<Site> {
        let workers = Workers::default();
        let inputs = load::load(project, &mut self.loaded, &workers)?;
        let plan = plan::pages(&inputs, &mut self.planned, &workers)?;
        Ok(Site::new(inputs, plan))
    }

    pub fn wants_retry(&self) -> bool {
        self.retry_at.is_some_and(|time| time <= Instant::now())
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

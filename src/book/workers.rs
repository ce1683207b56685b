//! Spreads the book's work over the cores, and counts it for a progress bar.
//!
//! The scheduler is compiled again for each type of closure that it is given, so it gets only one.

use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

type Task<'a> = Box<dyn FnOnce() + Send + 'a>;

const ALL_RAN: &str = "every task has run";

#[derive(Default)]
pub struct Workers {
    step: Mutex<&'static str>,
    total: AtomicUsize,
    done: AtomicUsize,
}

/// How far the step in hand has come.
pub struct Progress {
    pub step: &'static str,
    pub done: usize,
    pub total: usize,
}

impl Workers {
    /// Does one `step` of a build for each page or file. The results keep the order of the items.
    pub fn map<T: Send, R: Send>(
        &self,
        step: &'static str,
        items: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        let items: Vec<T> = items.into_iter().collect();
        *locked(&self.step) = step;
        self.total.store(items.len(), Relaxed);
        self.done.store(0, Relaxed);
        let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
        let mut tasks: Vec<Task<'_>> = Vec::new();
        for (item, result) in items.into_iter().zip(&mut results) {
            tasks.push(Box::new(|| {
                *result = Some(work(item));
                self.done.fetch_add(1, Relaxed);
            }));
        }
        run_all(tasks);
        results.into_iter().map(|one| one.expect(ALL_RAN)).collect()
    }

    /// The same for work that can fail. The error is that of the first item, on any machine.
    pub fn try_map<T: Send, R: Send, E: Send>(
        &self,
        step: &'static str,
        items: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> Result<R, E> + Sync,
    ) -> Result<Vec<R>, E> {
        self.map(step, items, work).into_iter().collect()
    }

    pub fn progress(&self) -> Progress {
        Progress {
            step: *locked(&self.step),
            done: self.done.load(Relaxed),
            total: self.total.load(Relaxed),
        }
    }
}

fn run_all(tasks: Vec<Task<'_>>) {
    // One task may take far longer than the others, so none waits in a batch behind it.
    let tasks = tasks.into_par_iter().with_max_len(1);
    tasks.for_each(|task| task());
}

/// Does `main`, while any idle core works through `jobs`, such as the code blocks of a page.
pub fn alongside<R: Send, J: Send>(
    main: impl FnOnce() -> R + Send,
    jobs: Vec<J>,
    work: impl Fn(J) + Sync,
) -> R {
    let mut tasks: Vec<Task<'_>> = Vec::new();
    for job in jobs {
        tasks.push(Box::new(|| work(job)));
    }
    both(main, || run_all(tasks)).0
}

/// Does two things, at once if a core is idle.
pub fn both<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    let (mut first_result, mut second_result) = (None, None);
    run_all(vec![
        Box::new(|| first_result = Some(first())),
        Box::new(|| second_result = Some(second())),
    ]);
    first_result.zip(second_result).expect(ALL_RAN)
}

/// Starts work whose result is only needed later, if at all.
pub fn ahead(work: fn()) {
    rayon::spawn(work);
}

/// Freeing a large tree takes a while, and nobody needs to wait for it if a core is idle.
pub fn discard(value: impl Send + 'static) {
    // Behind other work, the trees of a whole site would pile up.
    if rayon::current_thread_index().is_none() {
        rayon::spawn(move || drop(value));
    }
}

/// A panic on another thread is reported there, so what it held may still be used.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

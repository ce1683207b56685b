//! A read-only web view of runs.

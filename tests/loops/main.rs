//! The loop half, driven as a user would drive it.
#![cfg(unix)]

mod run;

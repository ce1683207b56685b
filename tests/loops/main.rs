//! The loop half, driven as a user would drive it.
#![cfg(unix)]

mod faults;
mod harness;
mod scripts;

mod run;

//! The loop half, driven as a user would drive it.
#![cfg(unix)]

mod doctor;
mod faults;
mod harness;
mod init;
mod kills;
mod prd;
mod readme;
mod runners;
mod sandbox;
mod scripts;
mod stacks;
mod tutorials;
mod update;
mod verify;

mod run;

//! Decides whether an agent's work may be called verified.

pub mod guard;

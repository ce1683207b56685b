//! What a Ralph project holds.

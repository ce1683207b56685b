//! Tables of two texts, and of how they correspond.

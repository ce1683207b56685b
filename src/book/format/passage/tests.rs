//! Tables of edits that change a key, and of those that do not.

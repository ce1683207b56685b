//! `ralph run`, `status`, `stop` and `dashboard`.

//! Plans the files of a new project, then applies the plan.

//! All that a stored page freezes. A change to any hash here needs a new format version.
//!
//! A page reads as a row of [`passage`]s. Its `header` gives the format's version, its source and
//! its settings. Its record holds the `fingerprints` of the passages that the build wrote, and a
//! note before a block tells its `origins`. Its `drawings` carry seals of their own. Formats 1
//! and 2 are read through `earlier`.
//!
//! | Format | Source | Fingerprints |
//! |---|---|---|
//! | 1 | Its name, in lower case | Before each paragraph or list |
//! | 2 | Its path from the root | In order, at the article's end, and for each line of code |
//! | 3 | The same | The same, but of the exact key, and for every tag too |
//! | 4 | The same | The same in a shorter spelling, and with a heading's anchor only once |

pub mod drawings;
mod earlier;
pub mod fingerprints;
mod hash;
pub mod header;
pub mod origins;
pub mod passage;
mod unformatted;

pub use hash::{Hash, fnv};

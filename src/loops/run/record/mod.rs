//! What a run leaves in `.ralph/runs/NUMBER/`: a journal of JSON lines, and each iteration's logs.
//!
//! The `Writer` appends `Event`s to the journal, one whole line at a time. It holds a lock on the
//! file, which the system drops when the writer dies: a journal with no end and no lock belongs to
//! a run that was killed. `Runs` finds the journals, and adds each one up to a `Run`.

mod event;
mod journal;
mod killed;
mod logs;
mod progress;
mod run;
mod runs;
#[cfg(all(test, unix))]
mod tests;
mod work;
mod writer;

pub use event::{
    Allowed, Check, Commit, End, Event, Iteration, Objection, Push, Review, Start, State,
};
pub use journal::{Entry, Journal};
pub use logs::{Log, Shown};
pub use progress::{Basis, Item, Progress};
pub use run::Run;
pub use runs::{Runs, Stop};
pub use work::Work;
pub use writer::Writer;

/// The journal's format. Adding a field or an event does not change it.
pub const VERSION: u32 = 1;

/// Times in the record, to the millisecond.
mod rfc3339 {
    use jiff::Timestamp;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(time: &Timestamp, output: S) -> Result<S::Ok, S::Error> {
        output.collect_str(&format_args!("{time:.3}"))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Timestamp, D::Error> {
        String::deserialize(input)?.parse().map_err(Error::custom)
    }
}

//! Takes in connections through tiny_http, and tells when that has failed.
//!
//! When the process may open no more files, tiny_http stops accepting for good: with an error if
//! `accept` fails, and with a panic if it then cannot duplicate the socket. So it is given only a
//! copy of the listener, and another acceptor can take over once files are free again.

use std::io;
use std::net::TcpListener;
use std::panic;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// With fewer free files than this, a new acceptor would fail again at once.
const SPARE_FILES: usize = 16;

static HAS_PANICKED: AtomicBool = AtomicBool::new(false);

pub struct Acceptor {
    server: tiny_http::Server,
    /// After this it takes in no connection, but those that it has can still send requests.
    pub failed_at: Option<Instant>,
}

impl Acceptor {
    pub fn start(listener: &TcpListener) -> io::Result<Self> {
        catch_panics_of_tiny_http();
        let mut spare_files = Vec::new();
        for _ in 0..SPARE_FILES {
            spare_files.push(listener.try_clone()?);
        }
        drop(spare_files);
        let server = tiny_http::Server::from_listener(listener.try_clone()?, None);
        Ok(Self {
            server: server.map_err(io::Error::other)?,
            failed_at: None,
        })
    }

    /// The requests that have come. An acceptor that still works waits for the first of them.
    pub fn requests(&mut self, patience: Duration) -> Vec<tiny_http::Request> {
        if self.failed_at.is_some() {
            return std::iter::from_fn(|| self.server.try_recv().ok()?).collect();
        }
        let received = self.server.recv_timeout(patience);
        if received.is_err() || HAS_PANICKED.swap(false, Ordering::Relaxed) {
            self.failed_at = Some(Instant::now());
        }
        Vec::from_iter(received.unwrap_or_default())
    }
}

/// The thread that panics is the library's own, so only a hook can learn of it.
fn catch_panics_of_tiny_http() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let usual_hook = panic::take_hook();
        panic::set_hook(Box::new(move |panic| match panic.location() {
            Some(place) if place.file().ends_with("refined_tcp_stream.rs") => {
                HAS_PANICKED.store(true, Ordering::Relaxed);
            }
            _ => usual_hook(panic),
        }));
    });
}

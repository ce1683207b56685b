//! A small read-only HTTP server, shared by the preview and the dashboard.

mod acceptor;
mod response;

pub use response::Response;

use crate::diagnostic::{Diagnostic, Result, Rule};
use acceptor::Acceptor;
use percent_encoding::percent_decode_str;
use std::io;
use std::net::{IpAddr, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};
use tiny_http::Method;

/// The longest that a handler should hold a request while it waits for news. A stop waits for it.
pub const LONG_POLL: Duration = Duration::from_secs(1);

const MAX_BODY_BYTES: usize = 1 << 20;
/// How long the server waits for a request before it looks whether it should stop.
const TICK: Duration = Duration::from_millis(50);
/// How long the connections of an acceptor that has failed may still send their requests.
const GRACE: Duration = Duration::from_secs(60);

pub struct Request {
    /// Percent-decoded, with its leading slash.
    pub path: String,
    query: String,
}

impl Request {
    pub fn param(&self, name: &str) -> Option<String> {
        for pair in self.query.split('&') {
            if let Some((key, value)) = pair.split_once('=')
                && key == name
            {
                return Some(decoded(value));
            }
        }
        None
    }
}

pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
}

impl Server {
    /// Listens on `port`; without one, on the first free port from `usual_port` up.
    pub fn bind(host: &str, port: Option<u16>, usual_port: u16) -> Result<Self> {
        let first = port.unwrap_or(usual_port);
        let last = port.unwrap_or(usual_port + 99);
        for port in first..=last {
            match Self::listen(host, port) {
                Ok(server) => return Ok(server),
                Err(error) if error.kind() == io::ErrorKind::AddrInUse => continue,
                Err(error) => {
                    let message = format!("cannot listen on {host}:{port}: {error}");
                    return Err(Diagnostic::error(Rule::Listen, message)
                        .help("choose another address or port"));
                }
            }
        }
        let message = format!("port {first} is already in use");
        Err(Diagnostic::error(Rule::Listen, message)
            .help("pass another --port, or --port 0 for any free one"))
    }

    fn listen(host: &str, port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((host, port))?;
        // Accepted sockets inherit this. Without it, a reply can wait 40 ms for an ACK.
        socket2::SockRef::from(&listener).set_tcp_nodelay(true)?;
        let address = listener.local_addr()?;
        Ok(Self { listener, address })
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// Answers each request on a thread of its own, until `stop` is set.
    pub fn run(&self, stop: &AtomicBool, handler: impl Fn(&Request) -> Response + Sync) {
        let mut acceptors: Vec<Acceptor> = Vec::new();
        thread::scope(|scope| {
            while !stop.load(Ordering::Relaxed) {
                let now = Instant::now();
                acceptors.retain(|acceptor| acceptor.failed_at.is_none_or(|at| now < at + GRACE));
                if acceptors
                    .iter()
                    .all(|acceptor| acceptor.failed_at.is_some())
                {
                    match Acceptor::start(&self.listener) {
                        Ok(acceptor) => acceptors.push(acceptor),
                        Err(_) => thread::sleep(TICK),
                    }
                }
                for acceptor in &mut acceptors {
                    for request in acceptor.requests(TICK) {
                        scope.spawn(|| self.serve(request, &handler));
                    }
                }
            }
        });
    }

    fn serve(&self, request: tiny_http::Request, handler: impl Fn(&Request) -> Response) {
        self.wake_pool();
        if request.body_length().unwrap_or(0) > MAX_BODY_BYTES {
            return refuse_unread(request);
        }
        let response = self.answer(&request, handler);
        // Nothing waits for this thread, so a client that stops reading cannot hold up a stop.
        // One that has gone away is no error.
        thread::spawn(move || response.send(request));
    }

    /// In a burst, tiny_http can queue a connection behind others that stay open. A connection that
    /// closes at once makes it start a thread, which then takes the next one from that queue.
    fn wake_pool(&self) {
        let _ = TcpStream::connect_timeout(&self.address, Duration::from_millis(100));
    }

    fn answer(
        &self,
        request: &tiny_http::Request,
        handler: impl Fn(&Request) -> Response,
    ) -> Response {
        // Another site can point its own name at 127.0.0.1 and then read our replies.
        if self.address.ip().is_loopback()
            && let Some(host) = header(request, "Host")
            && !is_local(host)
        {
            return Response::error(403, "This server answers only to localhost.");
        }
        if !matches!(request.method(), Method::Get | Method::Head) {
            return Response::error(405, "This server is read-only.");
        }
        let (path, query) = request.url().split_once('?').unwrap_or((request.url(), ""));
        handler(&Request {
            path: decoded(path),
            query: query.into(),
        })
    }
}

/// When tiny_http drops a request, it allocates all the bytes that the client has announced.
/// `upgrade` is its only way to answer without that drop, and sends no length of its own.
fn refuse_unread(request: tiny_http::Request) {
    let too_large = tiny_http::Response::empty(413);
    let connection = request.upgrade("HTTP/1.1\r\nContent-Length: 0", too_large);
    std::mem::forget(connection);
}

fn header<'a>(request: &'a tiny_http::Request, name: &'static str) -> Option<&'a str> {
    let mut headers = request.headers().iter();
    let found = headers.find(|header| header.field.equiv(name))?;
    Some(found.value.as_str())
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn is_local(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    match name.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.is_loopback(),
        Err(_) => name.eq_ignore_ascii_case("localhost"),
    }
}

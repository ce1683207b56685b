//! A small read-only HTTP server, shared by the preview and the dashboard.

use crate::diagnostic::{Diagnostic, Result, Rule};
use percent_encoding::percent_decode_str;
use std::io::{self, Write};
use std::net::{IpAddr, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// The longest that a handler should hold a request while it waits for news, since a stop waits for it.
pub const LONG_POLL: Duration = Duration::from_secs(1);

pub struct Request {
    /// Percent-decoded, with its leading slash.
    pub path: String,
    query: String,
}

impl Request {
    pub fn param(&self, name: &str) -> Option<String> {
        let mut pairs = self
            .query
            .split('&')
            .filter_map(|pair| pair.split_once('='));
        pairs
            .find(|(key, _)| *key == name)
            .map(|(_, value)| decoded(value))
    }
}

pub struct Response {
    pub status: u16,
    pub content_type: String,
    pub body: Vec<u8>,
}

impl Response {
    /// The content type follows from the extension of `name`.
    pub fn file(name: &str, body: impl Into<Vec<u8>>) -> Self {
        let guess = mime_guess::from_path(name).first_or_text_plain();
        let charset = if guess.type_() == "text" {
            "; charset=utf-8"
        } else {
            ""
        };
        Self {
            status: 200,
            content_type: format!("{guess}{charset}"),
            body: body.into(),
        }
    }

    pub fn json(value: &serde_json::Value) -> Self {
        Self::file("reply.json", value.to_string())
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self {
            status,
            ..Self::file("error.txt", format!("{message}\n"))
        }
    }
}

pub struct Server {
    inner: tiny_http::Server,
    address: SocketAddr,
}

impl Server {
    /// Listens on `port`; without one, on the first free port from `usual_port` up.
    pub fn bind(host: &str, port: Option<u16>, usual_port: u16) -> Result<Self> {
        let first = port.unwrap_or(usual_port);
        let last = port.unwrap_or(usual_port + 99);
        for port in first..=last {
            match Self::listen(host, port) {
                Err(error) if error.kind() == io::ErrorKind::AddrInUse => {}
                other => {
                    return other.map_err(|error| {
                        Diagnostic::error(
                            Rule::Listen,
                            format!("cannot listen on {host}:{port}: {error}"),
                        )
                        .help("choose another address or port")
                    });
                }
            }
        }
        Err(
            Diagnostic::error(Rule::Listen, format!("port {first} is already in use"))
                .help("pass another --port, or --port 0 for any free one"),
        )
    }

    fn listen(host: &str, port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((host, port))?;
        // Accepted sockets inherit this. Without it, a reply can wait 40 ms for an ACK.
        socket2::SockRef::from(&listener).set_tcp_nodelay(true)?;
        let address = listener.local_addr()?;
        let inner = tiny_http::Server::from_listener(listener, None).map_err(io::Error::other)?;
        Ok(Self { inner, address })
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// Answers each request on a thread of its own, until `stop` is set.
    pub fn run(&self, stop: &AtomicBool, handler: impl Fn(&Request) -> Response + Sync) {
        std::thread::scope(|scope| {
            while !stop.load(Ordering::Relaxed) {
                if let Ok(Some(request)) = self.inner.recv_timeout(Duration::from_millis(50)) {
                    scope.spawn(|| {
                        self.wake_pool();
                        let response = self.answer(&request, &handler);
                        // A browser that has gone away is no error.
                        let _ = send(request, &response);
                    });
                }
            }
        });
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
        let host = request
            .headers()
            .iter()
            .find(|header| header.field.equiv("Host"));
        // Another site can point its own name at 127.0.0.1 and then read our replies.
        if self.address.ip().is_loopback()
            && host.is_some_and(|host| !is_local(host.value.as_str()))
        {
            return Response::error(403, "This server answers only to localhost.");
        }
        if !matches!(
            request.method(),
            tiny_http::Method::Get | tiny_http::Method::Head
        ) {
            return Response::error(405, "This server is read-only.");
        }
        let (path, query) = request.url().split_once('?').unwrap_or((request.url(), ""));
        handler(&Request {
            path: decoded(path),
            query: query.into(),
        })
    }
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn is_local(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    name.eq_ignore_ascii_case("localhost")
        || name
            .trim_matches(['[', ']'])
            .parse::<IpAddr>()
            .is_ok_and(|ip| ip.is_loopback())
}

/// Written by hand because tiny_http drops `Connection: close`, and keep-alive stalls its pool.
fn send(request: tiny_http::Request, response: &Response) -> io::Result<()> {
    let body: &[u8] = if *request.method() == tiny_http::Method::Head {
        &[]
    } else {
        &response.body
    };
    let mut writer = request.into_writer();
    write!(
        writer,
        "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nCache-Control: no-store\r\n\
         X-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n",
        response.status,
        tiny_http::StatusCode(response.status).default_reason_phrase(),
        response.content_type,
        response.body.len(),
    )?;
    writer.write_all(body)?;
    writer.flush()
}

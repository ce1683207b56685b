//! What a handler answers, and how that goes over the wire.

use http_range::{HttpRange, HttpRangeParseError};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

pub struct Response {
    status: u16,
    content_type: String,
    location: Option<String>,
    body: Body,
}

enum Body {
    Bytes(Vec<u8>),
    /// Sent in pieces, so that a video of any size takes no memory.
    File(File),
}

impl Response {
    /// The content type follows from the extension of `name`.
    pub fn file(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(name, Body::Bytes(bytes.into()))
    }

    /// The same, for a file on the disk. A client may ask for a range of it.
    pub fn stream(name: &str, file: File) -> Self {
        Self::new(name, Body::File(file))
    }

    pub fn json(value: &serde_json::Value) -> Self {
        Self::file("reply.json", value.to_string())
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self::file("error.txt", format!("{message}\n")).with_status(status)
    }

    /// `location` is percent-encoded.
    pub fn redirect(location: String) -> Self {
        let mut response = Self::error(302, "This page has another address.");
        response.location = Some(location);
        response
    }

    pub fn with_status(mut self, status: u16) -> Self {
        self.status = status;
        self
    }

    fn new(name: &str, body: Body) -> Self {
        let guess = mime_guess::from_path(name).first_or_text_plain();
        let mut content_type = guess.to_string();
        if guess.type_() == "text" {
            content_type.push_str("; charset=utf-8");
        }
        Self {
            status: 200,
            content_type,
            location: None,
            body,
        }
    }

    /// Written by hand because tiny_http drops `Connection: close`, and keep-alive stalls its pool.
    pub(super) fn send(self, request: tiny_http::Request) -> io::Result<()> {
        let wants_body = *request.method() != tiny_http::Method::Head;
        let mut status = self.status;
        let mut headers = vec![
            format!("Content-Type: {}", self.content_type),
            "Cache-Control: no-store".into(),
            "X-Content-Type-Options: nosniff".into(),
            "Connection: close".into(),
        ];
        if let Some(location) = self.location {
            headers.push(format!("Location: {location}"));
        }
        let mut body: Box<dyn Read> = match self.body {
            Body::Bytes(bytes) => {
                headers.push(format!("Content-Length: {}", bytes.len()));
                Box::new(io::Cursor::new(bytes))
            }
            Body::File(mut file) => {
                let part = Part::of(file.metadata()?.len(), super::header(&request, "Range"));
                status = part.status;
                headers.push("Accept-Ranges: bytes".into());
                headers.push(format!("Content-Length: {}", part.length));
                headers.extend(part.content_range);
                file.seek(SeekFrom::Start(part.start))?;
                Box::new(file.take(part.length))
            }
        };

        let reason = tiny_http::StatusCode(status).default_reason_phrase();
        let headers = headers.join("\r\n");
        let mut writer = request.into_writer();
        write!(writer, "HTTP/1.1 {status} {reason}\r\n{headers}\r\n\r\n")?;
        if wants_body {
            io::copy(&mut body, &mut writer)?;
        }
        writer.flush()
    }
}

/// The bytes of a file that a request asks for.
struct Part {
    status: u16,
    start: u64,
    length: u64,
    content_range: Option<String>,
}

impl Part {
    /// HTTP lets a server ignore a `Range`, which this does for a malformed one and for a list.
    fn of(size: u64, range: Option<&str>) -> Self {
        let ranges = HttpRange::parse(range.unwrap_or_default(), size);
        match ranges.as_deref() {
            Ok(&[HttpRange { start, length }]) if length > 0 => Self {
                status: 206,
                start,
                length,
                content_range: Some(format!(
                    "Content-Range: bytes {start}-{}/{size}",
                    start + length - 1
                )),
            },
            Err(HttpRangeParseError::NoOverlap) => Self {
                status: 416,
                start: 0,
                length: 0,
                content_range: Some(format!("Content-Range: bytes */{size}")),
            },
            _ => Self {
                status: 200,
                start: 0,
                length: size,
                content_range: None,
            },
        }
    }
}

//! Refuses a file in which git has left a merge conflict.
//!
//! A manual may show a conflict as an example, so markers count only if one of them is not in code.

use super::copy::covers;
use crate::book::dom::Element;
use crate::diagnostic::{Diagnostic, Result, Rule, line_of};
use std::path::Path;

/// Git's attribute `conflict-marker-size` can make a marker longer.
const USUAL_LENGTH: usize = 7;

/// A line such as `<<<<<<< HEAD`.
struct Marker {
    sign: char,
    length: usize,
    has_label: bool,
    offset: usize,
}

pub fn refuse(saved: &str, root: &Element, file: &Path) -> Result<()> {
    if !saved.contains("<<<<<<<") {
        return Ok(());
    }
    let mut code = Vec::new();
    root.visit(&mut |element| {
        if element.tag == "pre" {
            code.push(element.span.range());
        }
    });
    let markers = markers(saved);
    for group in markers.chunk_by(|_, next| next.sign != '<') {
        let conflict = conflict_in(group);
        if conflict.iter().any(|marker| !covers(&code, marker.offset)) {
            let error = Diagnostic::error(Rule::Conflict, "a merge left conflict markers here")
                .at(file, line_of(saved, conflict[0].offset))
                .help("keep one side and delete the markers; to show them, put them in a fence");
            return Err(error);
        }
    }
    Ok(())
}

/// Those of `group` that belong to the conflict that it opens with, if it opens with one.
fn conflict_in(group: &[Marker]) -> &[Marker] {
    let opening = &group[0];
    if opening.sign != '<' {
        return &[];
    }
    let closes = |marker: &Marker| marker.sign == '>' && marker.length == opening.length;
    match group.iter().position(closes) {
        Some(closing) => &group[..=closing],
        // Someone has resolved the conflict, and overlooked its first line.
        None if opening.length == USUAL_LENGTH && opening.has_label => &group[..1],
        None => &[],
    }
}

fn markers(saved: &str) -> Vec<Marker> {
    let mut markers = Vec::new();
    let mut offset = 0;
    for line in saved.split_inclusive(['\r', '\n']) {
        for sign in ['<', '=', '>'] {
            let rest = line.trim_start_matches(sign);
            let length = line.len() - rest.len();
            if length >= USUAL_LENGTH && rest.chars().next().is_none_or(char::is_whitespace) {
                markers.push(Marker {
                    sign,
                    length,
                    has_label: !rest.trim().is_empty(),
                    offset,
                });
            }
        }
        offset += line.len();
    }
    markers
}

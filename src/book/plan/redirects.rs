//! The redirects that another tool's configuration asks for.

use super::layout::Layout;
use super::outputs::{Output, Role};
use crate::book::dom::urls;
use crate::book::load::{Destination, Redirect};
use crate::book::render;
use crate::diagnostic::{Diagnostic, Rule};
use crate::files;
use std::path::Path;

/// Adds those that can work to `layout`. Neither tool stops for the others, so they get a warning.
pub fn add(layout: &mut Layout<'_>) {
    let Some(tool) = &layout.inputs.project.tool else {
        return;
    };
    let mut faults: Vec<(&Redirect, String)> = Vec::new();
    for redirect in &tool.redirects {
        match free_address(layout, &redirect.from) {
            Ok(address) => drop(layout.redirects.insert(address, redirect)),
            Err(fault) => faults.push((redirect, fault)),
        }
    }
    for (from, redirect) in layout.redirects.clone() {
        if let Destination::InSite { address, .. } = &redirect.to
            && (*address == from || !layout.is_taken(address))
        {
            layout.redirects.remove(&from);
            let fault = format!("cannot redirect to `{address}`, which the site lacks");
            faults.push((redirect, fault));
        }
    }
    for (redirect, fault) in faults {
        if let Some(line) = redirect.line {
            let warning = Diagnostic::warning(Rule::Redirect, fault).at(&tool.files[0], line);
            layout
                .findings
                .push(warning.help("correct this redirect, or remove it"));
        }
    }
}

fn free_address(layout: &Layout<'_>, typed: &str) -> Result<String, String> {
    let is_odd = |c: char| c == '\\' || c.is_control();
    let address = urls::join("", typed).unwrap_or_default();
    if address.is_empty() || address.contains(is_odd) || files::is_private(Path::new(&address)) {
        return Err(format!("`{typed}` is not an address within the site"));
    }
    match layout.obstacle_to_forward(&address) {
        Some(fault) => Err(fault),
        None => Ok(address),
    }
}

pub fn outputs(layout: &Layout<'_>) -> Vec<Output> {
    let project = &layout.inputs.project;
    let mut outputs = Vec::new();
    for (from, redirect) in &layout.redirects {
        let (link, title, canonical) = match &redirect.to {
            Destination::InSite { address, hash } => (
                urls::relative(urls::folder_of(from), address) + hash,
                address,
                project.public_url(address),
            ),
            Destination::Elsewhere(url) if urls::can_run(url, false) => continue,
            Destination::Elsewhere(url) => (url.clone(), url, None),
        };
        let page = render::redirect_page(&project.book, from, &link, title, canonical.as_deref());
        outputs.push(Output::text(page.path, page.text, Role::Needed));
    }
    outputs
}

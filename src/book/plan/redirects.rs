//! The redirects that another tool's configuration asks for.

use super::layout::Layout;
use crate::book::dom::urls;
use crate::book::load::{Destination, Redirect};
use crate::diagnostic::{Diagnostic, Rule};
use crate::files;
use std::path::Path;

impl Layout<'_> {
    /// Adds those that can work. Neither tool stops for the others, so they get a warning.
    pub fn add_redirects(&mut self) {
        let Some(tool) = &self.inputs.project.tool else {
            return;
        };
        let mut faults: Vec<(&Redirect, String)> = Vec::new();
        for redirect in &tool.redirects {
            match free_address(self, &redirect.from) {
                Ok(address) => drop(self.redirects.insert(address, redirect)),
                Err(fault) => faults.push((redirect, fault)),
            }
        }
        for (from, redirect) in self.redirects.clone() {
            if let Destination::InSite { address, .. } = &redirect.to
                && (*address == from || !self.is_taken(address))
            {
                self.redirects.remove(&from);
                let fault = format!("cannot redirect to `{address}`, which the site lacks");
                faults.push((redirect, fault));
            }
        }
        for (redirect, fault) in faults {
            if let Some(line) = redirect.line {
                let warning = Diagnostic::warning(Rule::Redirect, fault).at(&tool.files[0], line);
                self.findings
                    .push(warning.help("correct this redirect, or remove it"));
            }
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

//! Lays a report's answers out for a terminal.

use super::text::{BOLD, DIM, style_of, styled};
use crate::loops::run::report::{Point, Report};
use anstyle::Style;

/// `ralph report` has the longer lists.
const LONGEST_LIST: usize = 10;

/// Each section and the next step, after a blank line.
pub fn answers(report: &Report) -> String {
    let mut lines = Vec::new();
    for section in report.shortened(LONGEST_LIST).sections {
        lines.push(styled(BOLD, &format!("\n{}", section.title)));
        for point in &section.points {
            lines.push(styled(style_of(point.tone), &statement(point)));
            for item in point.items.iter().chain(&point.more) {
                lines.push(styled(Style::new(), &format!("      {item}")));
            }
            for line in &point.output {
                lines.push(styled(DIM, &format!("      {line}")));
            }
        }
    }
    lines.push(styled(BOLD, "\nWhat to do next"));
    lines.push(styled(Style::new(), &format!("  {}:", report.next.advice)));
    lines.push(styled(BOLD, &format!("      {}", report.next.command)));
    lines.join("\n")
}

fn statement(point: &Point) -> String {
    let mut text = format!("  {} {}", point.tone.mark(), point.text);
    if let Some(command) = &point.command {
        text += &format!(": {command}");
    }
    if let Some(aside) = &point.aside {
        text += &format!(" ({aside})");
    }
    text.replace('\n', "\n    ")
}

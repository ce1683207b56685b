//! Leaves out the lines of code that mdBook hides: in Rust, those that start with `# `.

use crate::book::markdown::fences::Info;

pub fn without_hidden_lines(code: &str, info: &Info) -> String {
    let is_rust = info.language.as_deref() == Some("rust");
    let mut shown = String::new();
    for line in code.split_inclusive('\n') {
        let text = line.trim_start_matches([' ', '\t']);
        let indent = &line[..line.len() - text.len()];
        match &info.hiding_prefix {
            Some(prefix) if text.starts_with(prefix) => {}
            None if is_rust && (text.starts_with("# ") || text.trim_end() == "#") => {}
            None if is_rust && text.starts_with("##") => shown.extend([indent, &text[1..]]),
            _ => shown.push_str(line),
        }
    }
    shown
}

//! `completions` and `man`: the command line, described for a shell and for `man`.

use super::{Exit, output};
use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;
use std::io;

pub fn completions(mut program: Command, shell: Shell) -> Exit {
    let name = program.get_name().to_owned();
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, &name, &mut script);
    let mut script = String::from_utf8_lossy(&script).into_owned();
    if shell == Shell::Bash {
        // clap_complete spells a hyphen in the name in two ways, which then fail to match.
        script = script.replace(&name.replace('-', "__subcmd__"), &name.replace('-', "__"));
    }
    output::out(script.trim_end());
    Exit::Done
}

pub fn man_page(program: Command) -> Exit {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    let man = Man::new(program.clone());
    let mut page = roff(|out| {
        man.render_title(out)?;
        man.render_name_section(out)?;
        man.render_synopsis_section(out)?;
        man.render_options_section(out)
    });
    for command in program.get_subcommands() {
        describe(command, &mut page);
    }
    output::out(page.trim_end());
    Exit::Done
}

/// Adds a section for each command, since one page is easier to search than a page for each.
fn describe(command: &Command, page: &mut String) {
    if command.has_subcommands() {
        for inner in command.get_subcommands() {
            describe(inner, page);
        }
        return;
    }
    let man = Man::new(command.clone());
    let parts = roff(|out| {
        man.render_synopsis_section(out)?;
        man.render_description_section(out)?;
        man.render_options_section(out)
    });
    let title = command.get_bin_name().unwrap_or_default().to_uppercase();
    page.push_str(&format!(".SH \"{title}\"\n"));
    page.push_str(&parts.replace("\n.SH ", "\n.SS "));
}

fn roff(render: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    render(&mut bytes).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&bytes).into_owned()
}

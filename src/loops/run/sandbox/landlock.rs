//! Confines a command on Linux.
//!
//! Landlock can only allow a path, with all that is below it. To keep one path out, we allow each
//! of its siblings, and each sibling of each folder above it. The rules are made afresh for every
//! command, so that they cover what has appeared in those folders since the last.

use super::places::Places;
use landlock::{
    ABI, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr,
};
use std::fs;
use std::io;
use std::os::unix::fs::FileTypeExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Terminals, shared memory and graphics. A browser writes to its own entry in /proc.
const OF_THE_SYSTEM: [&str; 5] = ["/dev/pts", "/dev/shm", "/dev/mqueue", "/dev/dri", "/proc"];

fn reading() -> BitFlags<AccessFs> {
    AccessFs::ReadFile.into()
}

fn writing() -> BitFlags<AccessFs> {
    AccessFs::from_write(ABI::V3) | reading()
}

/// The first version refuses every move between folders, without which little can be built.
fn ruleset() -> io::Result<RulesetCreated> {
    let create = || {
        Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessFs::from_write(ABI::V2))?
            .set_compatibility(CompatLevel::BestEffort)
            .handle_access(writing())?
            .create()
    };
    create().map_err(|_| io::Error::other("it needs Linux 5.19 or later, with Landlock turned on"))
}

pub fn availability() -> io::Result<()> {
    ruleset().map(drop)
}

pub fn confine(
    places: &Places,
    words: &[String],
    prepare: impl FnOnce(&[String]) -> Command,
) -> io::Result<Command> {
    let mut rules = ruleset()?;
    let hidden: Vec<&PathBuf> = places.hidden.iter().collect();
    allow_except(&mut rules, Path::new("/"), &hidden, reading())?;
    for path in &places.readable {
        allow(&mut rules, path, reading())?;
    }
    for folder in &places.temporary {
        let home = Vec::from_iter(places.home_inside(folder));
        allow_except(&mut rules, folder, &home, writing())?;
    }
    for path in places.writable.iter().chain(&devices()) {
        allow(&mut rules, path, writing())?;
    }

    let mut rules = Some(rules);
    let restrict = move || match rules.take().map(RulesetCreated::restrict_self) {
        Some(Ok(_)) => Ok(()),
        _ => Err(io::Error::last_os_error()),
    };
    let mut command = prepare(words);
    // SAFETY: this only makes system calls, and neither allocates nor locks.
    unsafe { command.pre_exec(restrict) };
    Ok(command)
}

/// Such as /dev/null, and no disk.
fn devices() -> Vec<PathBuf> {
    let mut devices = Vec::from(OF_THE_SYSTEM.map(PathBuf::from));
    for entry in fs::read_dir("/dev").into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_char_device()) {
            devices.push(entry.path());
        }
    }
    devices
}

/// A path that cannot be opened needs no rule.
fn allow(
    rules: &mut RulesetCreated,
    path: &Path,
    mut access: BitFlags<AccessFs>,
) -> io::Result<()> {
    let Ok(opened) = PathFd::new(path) else {
        return Ok(());
    };
    if !path.is_dir() {
        access &= AccessFs::from_file(ABI::V3);
    }
    let added = rules.add_rule(PathBeneath::new(opened, access));
    added.map(drop).map_err(io::Error::other)
}

fn allow_except(
    rules: &mut RulesetCreated,
    path: &Path,
    closed: &[&PathBuf],
    access: BitFlags<AccessFs>,
) -> io::Result<()> {
    // These are known by name, since the folder may be one that we can enter and cannot list.
    let mut on_the_way = Vec::new();
    for inner in closed
        .iter()
        .filter_map(|closed| closed.strip_prefix(path).ok())
    {
        match inner.iter().next() {
            Some(name) if !on_the_way.contains(&name) => on_the_way.push(name),
            Some(_) => {}
            None => return Ok(()),
        }
    }
    if on_the_way.is_empty() {
        return allow(rules, path, access);
    }
    for entry in fs::read_dir(path).into_iter().flatten().flatten() {
        // What a link leads to gets its rule where it really is.
        let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
        if !is_link && !on_the_way.contains(&&*entry.file_name()) {
            // An entry may be of a kind that takes no rule, or be replaced while we look.
            let _ = allow(rules, &entry.path(), access);
        }
    }
    for name in on_the_way {
        allow_except(rules, &path.join(name), closed, access)?;
    }
    Ok(())
}

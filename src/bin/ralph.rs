//! The program under its name for loops.

/// A loop runs for hours, so it keeps the system's leaner allocator, but for musl's slow one.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    ralph_book::ralph()
}

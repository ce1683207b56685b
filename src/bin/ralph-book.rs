//! The program under its name for publishing.

/// A build makes and frees many small nodes, which this does faster than the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    ralph_book::ralph_book()
}

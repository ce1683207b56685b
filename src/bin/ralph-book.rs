fn main() -> std::process::ExitCode {
    ralph_book::ralph_book()
}

//! Uses a second core, where there is one.

/// Runs two jobs at once.
pub fn both<A, B: Send>(here: impl FnOnce() -> A, beside: impl FnOnce() -> B + Send) -> (A, B) {
    std::thread::scope(|scope| {
        let beside = scope.spawn(beside);
        (
            here(),
            beside
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        )
    })
}

/// Freeing a large tree takes a while, and nobody needs to wait for it.
pub fn drop_later(value: impl Send + 'static) {
    std::thread::spawn(move || drop(value));
}

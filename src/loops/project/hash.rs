//! The hash by which the judge knows content. It is stored in the memory, so it never changes.

pub type Id = u64;

/// FNV-1a.
pub fn of(content: impl AsRef<[u8]>) -> Id {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for &byte in content.as_ref() {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    }
    hash
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_hash_is_the_published_one() {
        assert_eq!(super::of("foobar"), 0x8594_4171_f739_67e8);
    }
}

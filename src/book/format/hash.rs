//! The hash functions whose results pages store.

use std::fmt;

/// FNV-1a, in 64 bits.
pub fn fnv(bytes: impl IntoIterator<Item = u8>) -> u64 {
    let mut hash = Fnv::default();
    hash.bytes(bytes);
    hash.finish()
}

/// The same function, fed with one value after another.
pub struct Fnv(u64);

impl Default for Fnv {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Fnv {
    pub fn bytes(&mut self, bytes: impl IntoIterator<Item = u8>) {
        for byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    /// A byte that UTF-8 never has ends the text, so that two texts cannot run together.
    pub fn text(&mut self, text: &str) {
        self.bytes(text.bytes());
        self.bytes([0xff]);
    }

    pub fn number(&mut self, number: u64) {
        self.bytes(number.to_le_bytes());
    }

    pub fn finish(self) -> u64 {
        self.0
    }
}

/// A hash that is written as so many base-36 digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Digits<const LENGTH: u32>(u32);

pub type Hash = Digits<6>;

/// Shorter, since it only has to tell a line of code from what is typed in its place.
pub type LineHash = Digits<4>;

impl<const LENGTH: u32> Digits<LENGTH> {
    pub fn of(bytes: impl IntoIterator<Item = u8>) -> Self {
        let hash = fnv(bytes);
        Self(((hash ^ (hash >> 32)) % 36u64.pow(LENGTH)) as u32)
    }

    pub fn parse(text: &str) -> Option<Self> {
        if text.len() != LENGTH as usize {
            return None;
        }
        u32::from_str_radix(text, 36).ok().map(Self)
    }
}

impl Hash {
    /// This hash, extended by one more line.
    pub fn then(self, line: LineHash) -> Self {
        Self::of(self.0.to_le_bytes().into_iter().chain(line.0.to_le_bytes()))
    }
}

impl<const LENGTH: u32> fmt::Display for Digits<LENGTH> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for place in (0..LENGTH).rev() {
            let digit = self.0 / 36u32.pow(place) % 36;
            fmt::Write::write_char(out, char::from_digit(digit, 36).unwrap_or('0'))?;
        }
        Ok(())
    }
}

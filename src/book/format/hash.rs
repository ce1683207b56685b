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

/// Five of these hold what six base-36 digits do. None can end a comment, start a template's tag
/// or make a conflict marker.
const PACKED_DIGITS: &[u8; 74] =
    b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ#$()*,./:;?_";
const PACKED_RADIX: u32 = PACKED_DIGITS.len() as u32;
const PACKED_LENGTH: usize = 5;

/// For each byte, its value as such a digit.
const PACKED_VALUES: [Option<u8>; 256] = {
    let mut values = [None; 256];
    let mut value = 0;
    while value < PACKED_DIGITS.len() {
        values[PACKED_DIGITS[value] as usize] = Some(value as u8);
        value += 1;
    }
    values
};

impl Hash {
    /// Writes it as a record does, which holds one for every passage.
    pub fn pack_into(self, text: &mut String) {
        let mut rest = self.0;
        for _ in 0..PACKED_LENGTH {
            text.push(PACKED_DIGITS[(rest % PACKED_RADIX) as usize].into());
            rest /= PACKED_RADIX;
        }
    }

    /// Reads one or more that were packed one after another.
    pub fn unpack(text: &str) -> Option<Vec<Self>> {
        let (all @ [_, ..], []) = text.as_bytes().as_chunks::<PACKED_LENGTH>() else {
            return None;
        };
        let mut hashes = Vec::with_capacity(all.len());
        for digits in all {
            let mut number = 0;
            for &digit in digits.iter().rev() {
                number = number * PACKED_RADIX + u32::from(PACKED_VALUES[usize::from(digit)]?);
            }
            hashes.push(Self(number));
        }
        Some(hashes)
    }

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

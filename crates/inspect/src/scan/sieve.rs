//! Finds many short texts at once, in either letter case, by looking up a sample of the input's
//! four-byte pieces in a table.

const PIECE: usize = 4;
/// One bit of a mask for each sample.
const SAMPLES: usize = 32;
/// Setting this bit makes an ASCII letter lower case.
const FOLD: u32 = 0x2020_2020;

#[derive(Clone)]
pub(crate) struct Sieve {
    needles: Vec<Box<[u8]>>,
    /// Whether any needle has a piece with this hash.
    table: Box<[bool; 1 << 16]>,
    /// By the top bits of its hash: a piece, its needle, and where in the needle it starts.
    buckets: Vec<Vec<(u32, usize, usize)>>,
    /// Whether every needle is long enough for one sample in five bytes, not one in two.
    sparse: bool,
}

impl Sieve {
    /// Each needle has at least four bytes. One of exactly four is found only where a byte that
    /// `may_follow` it does.
    pub fn new(needles: Vec<Box<[u8]>>, may_follow: impl Fn(u8) -> bool) -> Self {
        let sparse = needles.iter().all(|needle| needle.len() >= PIECE + 4);
        let stride = if sparse { 5 } else { 2 };
        let mut pieces = Vec::new();
        for (index, needle) in needles.iter().enumerate() {
            if let [a, b, c, d] = **needle {
                pieces.push((fold([a, b, c, d]), index, 0));
                let followers = (0..=u8::MAX).filter(|next| may_follow(*next));
                pieces.extend(followers.map(|next| (fold([b, c, d, next]), index, 1)));
                continue;
            }
            // Wherever the needle lies, one piece at each offset from the samples is enough.
            for phase in 0..stride {
                let own = needle.windows(PIECE).enumerate().skip(phase).step_by(stride);
                let rarest = own.min_by_key(|(_, piece)| piece.iter().map(frequency).sum::<u32>());
                pieces.extend(
                    rarest.and_then(|(at, piece)| Some((fold(*piece.first_chunk()?), index, at))),
                );
            }
        }
        pieces.sort_unstable();
        pieces.dedup();
        let mut table = Box::new([false; 1 << 16]);
        let mut buckets = vec![Vec::new(); 1 << 10];
        for own in pieces {
            table[hash(own.0)] = true;
            buckets[hash(own.0) >> 6].push(own);
        }
        Self { needles, table, buckets, sparse }
    }

    /// Calls `found` with the start of each needle, roughly in order, until it returns true.
    pub fn any(&self, text: &[u8], mut found: impl FnMut(usize) -> bool) -> bool {
        if self.sparse {
            self.sample::<5>(text, &mut found)
        } else {
            self.sample::<2>(text, &mut found)
        }
    }

    fn sample<const STRIDE: usize>(
        &self,
        text: &[u8],
        found: &mut impl FnMut(usize) -> bool,
    ) -> bool {
        let mut start = 0;
        while let Some(block) = text.get(start..start + SAMPLES * STRIDE + PIECE) {
            // No branch in here: it sets the speed on clean text.
            let mut hits = 0_u32;
            for sample in (0..SAMPLES).rev() {
                let at = sample * STRIDE;
                let piece = fold([block[at], block[at + 1], block[at + 2], block[at + 3]]);
                hits = hits * 2 + u32::from(self.table[hash(piece)]);
            }
            while hits != 0 {
                if self.confirm(text, start + hits.trailing_zeros() as usize * STRIDE, found) {
                    return true;
                }
                hits &= hits - 1;
            }
            start += SAMPLES * STRIDE;
        }
        (start..text.len()).step_by(STRIDE).any(|at| self.confirm(text, at, found))
    }

    fn confirm(&self, text: &[u8], at: usize, found: &mut impl FnMut(usize) -> bool) -> bool {
        let piece = fold(match text[at..] {
            [a, b, c, d, ..] => [a, b, c, d],
            [a, b, c] => [a, b, c, b' '],
            _ => return false,
        });
        if !self.table[hash(piece)] {
            return false;
        }

        self.buckets[hash(piece) >> 6].iter().filter(|(own, ..)| *own == piece).any(
            |(_, index, offset)| {
                let needle = &self.needles[*index];
                at.checked_sub(*offset).is_some_and(|start| {
                    let there = text.get(start..start + needle.len());
                    there.is_some_and(|there| there.eq_ignore_ascii_case(needle)) && found(start)
                })
            },
        )
    }
}

fn fold(piece: [u8; PIECE]) -> u32 {
    u32::from_le_bytes(piece) | FOLD
}

fn hash(piece: u32) -> usize {
    (piece.wrapping_mul(0x9e37_79b1) >> 16) as usize
}

/// Roughly how common a byte is in prose and source code.
fn frequency(byte: &u8) -> u32 {
    match byte.to_ascii_lowercase() {
        b' ' | b'e' | b't' => 6,
        b'a' | b'i' | b'n' | b'o' | b'r' | b's' => 5,
        b'c' | b'd' | b'l' => 3,
        b'f' | b'h' | b'm' | b'p' | b'u' => 2,
        b'b' | b'g' | b'v' | b'w' | b'y' => 1,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_needle_is_found_wherever_it_lies() {
        for needle in ["user", "order", "sentence", "a rather longer one"] {
            let sieve = Sieve::new(vec![needle.as_bytes().into()], |_| true);
            for (before, after) in (0..340).flat_map(|before| [0, 1, 200].map(|n| (before, n))) {
                let text = "-".repeat(before) + &needle.to_uppercase() + &"-".repeat(after);
                assert!(sieve.any(text.as_bytes(), |start| start == before), "{text}");
            }
            assert!(!sieve.any(&needle.as_bytes()[1..], |_| true));
        }
    }
}

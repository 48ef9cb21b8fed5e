//! The generators that came before the Mersenne Twister. They are poor, but some packages draw
//! their designs with them.

/// The moduli of Wichmann and Hill (1982, algorithm AS 183), each with its multiplier.
const CYCLES: [(u32, u32); 3] = [(30269, 171), (30307, 172), (30323, 170)];

/// In the order of their codes in `.Random.seed`.
#[derive(Clone, Copy, PartialEq)]
pub enum OlderKind {
    WichmannHill,
    /// Marsaglia's two multiply-with-carry sequences (1997).
    Multicarry,
    /// Marsaglia's shift register and congruential sequence, with the constants of Reeds, Hubert
    /// and Abrahams (1982-84).
    SuperDuper,
}

#[derive(Clone, Copy)]
pub struct Older {
    pub kind: OlderKind,
    words: [u32; 3],
}

impl OlderKind {
    pub const ALL: [Self; 3] = [Self::WichmannHill, Self::Multicarry, Self::SuperDuper];

    pub fn word_count(self) -> usize {
        if self == Self::WichmannHill { 3 } else { 2 }
    }
}

impl Older {
    /// Words from which a sequence would never move are replaced.
    pub fn new(kind: OlderKind, words: impl IntoIterator<Item = u32>) -> Self {
        let mut given = words.into_iter();
        let words = std::array::from_fn(|i| {
            let word = given.next().unwrap_or(1);
            match kind {
                OlderKind::WichmannHill => (word % CYCLES[i].0).max(1),
                OlderKind::SuperDuper if i == 1 => word | 1,
                _ => word.max(1),
            }
        });
        Self { kind, words }
    }

    pub fn words(&self) -> &[u32] {
        &self.words[..self.kind.word_count()]
    }

    #[cold]
    pub fn uniform(&mut self) -> f64 {
        /// 1 / (2^32 - 1), to the digits that R's output shows that it uses.
        const STEP: f64 = 2.328_306_437_080_797e-10;
        let [first, second, _] = &mut self.words;
        let fraction = match self.kind {
            OlderKind::WichmannHill => {
                let mut sum = 0.0;
                for (word, (modulus, multiplier)) in self.words.iter_mut().zip(CYCLES) {
                    *word = *word * multiplier % modulus;
                    sum += f64::from(*word) / f64::from(modulus);
                }
                sum.fract()
            }
            OlderKind::Multicarry => {
                *first = 36969 * (*first & 0xFFFF) + (*first >> 16);
                *second = 18000 * (*second & 0xFFFF) + (*second >> 16);
                f64::from(*first << 16 | *second & 0xFFFF) * STEP
            }
            OlderKind::SuperDuper => {
                *first ^= *first >> 15;
                *first ^= *first << 17;
                *second = second.wrapping_mul(69069);
                f64::from(*first ^ *second) * STEP
            }
        };
        fraction.clamp(STEP / 2.0, 1.0 - STEP / 2.0)
    }
}

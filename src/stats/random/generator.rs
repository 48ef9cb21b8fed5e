//! The Mersenne Twister (Matsumoto and Nishimura, 1998), and the basic draws made from it.

use super::{Older, OlderKind};
use crate::stats::distributions::standard_normal_quantile;
use std::f64::consts::LN_2;
use std::rc::Rc;

const WORDS: usize = 624;

/// A stream of random numbers. A clone shares the words until either side has used them up.
#[derive(Clone)]
pub struct Generator {
    words: Rc<[u32; WORDS]>,
    used: usize,
    /// What draws in the Twister's place.
    pub older: Option<Older>,
    /// Whether indices come from rounding a uniform, as they did before R 3.6.
    pub rounds_indices: bool,
}

impl Generator {
    pub fn seeded(seed: u32) -> Self {
        Self::of_kind(None, seed)
    }

    /// The words are a congruential sequence, started at the place where R starts it.
    pub fn of_kind(kind: Option<OlderKind>, seed: u32) -> Self {
        let step = |word: u32| word.wrapping_mul(69069).wrapping_add(1);
        let start = (0..51).fold(seed, |word, _| step(word));
        let mut word = start;
        let words = std::array::from_fn(|_| {
            word = step(word);
            word
        });
        let older = kind.map(|kind| Older::new(kind, [start, words[0], words[1]]));
        Self { words: Rc::new(words), used: WORDS, older, rounds_indices: false }
    }

    /// An older generator's words; or how many of the Twister's are used, and then those.
    pub fn state(&self) -> Vec<i32> {
        let (used, words) = match &self.older {
            Some(older) => (None, older.words()),
            None => (Some(self.used as i32), &self.words[..]),
        };
        used.into_iter().chain(words.iter().map(|&word| word as i32)).collect()
    }

    /// The inverse of [`Self::state`].
    pub fn from_state(kind: Option<OlderKind>, state: &[i32]) -> Option<Self> {
        if let Some(kind) = kind {
            let older = Some(Older::new(kind, state.iter().map(|&word| word as u32)));
            return (state.len() == kind.word_count()).then(|| Self { older, ..Self::seeded(0) });
        }
        let (&used, words) = state.split_first()?;
        let words = <[i32; WORDS]>::try_from(words).ok()?.map(|word| word as u32);
        let used = usize::try_from(used).ok().filter(|&used| used <= WORDS)?;
        // From a state with hardly a bit set, rejection samplers would never accept.
        let is_mixed = words.iter().filter(|&&word| word != 0).count() > WORDS / 2;
        is_mixed.then(|| Self { words: Rc::new(words), used, older: None, rounds_indices: false })
    }

    #[inline(never)]
    fn twist(&mut self) {
        const SHIFT: usize = 397;
        let mix = |word: u32, next: u32, far: u32| {
            let joined = word & 0x8000_0000 | next & 0x7FFF_FFFF;
            far ^ (joined >> 1) ^ ((next & 1).wrapping_neg() & 0x9908_B0DF)
        };
        // Three stretches with no wrapping index, so that the loops use vector units.
        let words = Rc::make_mut(&mut self.words);
        for i in 0..WORDS - SHIFT {
            words[i] = mix(words[i], words[i + 1], words[i + SHIFT]);
        }
        for i in WORDS - SHIFT..WORDS - 1 {
            words[i] = mix(words[i], words[i + 1], words[i + SHIFT - WORDS]);
        }
        words[WORDS - 1] = mix(words[WORDS - 1], words[0], words[SHIFT - 1]);
        self.used = 0;
    }

    #[inline]
    fn word(&mut self) -> u32 {
        if self.used >= WORDS {
            if let Some(older) = &mut self.older {
                return (older.uniform() * 2f64.powi(32)) as u32;
            }
            self.twist();
        }
        self.used += 1;
        temper(self.words[self.used - 1])
    }

    /// A uniform draw, strictly between 0 and 1.
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        match &mut self.older {
            Some(older) => older.uniform(),
            None => unit_fraction(self.word()),
        }
    }

    /// As many calls of [`Self::uniform`] would, but a block at a time.
    pub fn fill_uniform(&mut self, mut draws: &mut [f64]) {
        if let Some(older) = &mut self.older {
            return draws.fill_with(|| older.uniform());
        }
        while !draws.is_empty() {
            if self.used >= WORDS {
                self.twist();
            }
            let (block, rest) = draws.split_at_mut(draws.len().min(WORDS - self.used));
            for (draw, &word) in block.iter_mut().zip(&self.words[self.used..]) {
                *draw = unit_fraction(temper(word));
            }
            self.used += block.len();
            draws = rest;
        }
    }

    /// Fills `draws` with what [`Self::normal`] would invert.
    pub(super) fn fill_fine_uniform(&mut self, draws: &mut [f64]) {
        const BLOCK: usize = 256;
        let (blocks, rest) = draws.as_chunks_mut::<BLOCK>();
        for block in blocks {
            let mut pairs = [[0.0; 2]; BLOCK];
            self.fill_uniform(pairs.as_flattened_mut());
            *block = pairs.map(|[coarse, fine]| refined(coarse, fine));
        }
        rest.fill_with(|| refined(self.uniform(), self.uniform()));
    }

    /// A standard normal draw, by inversion.
    #[inline]
    pub fn normal(&mut self) -> f64 {
        standard_normal_quantile(refined(self.uniform(), self.uniform()))
    }

    /// A standard exponential draw, by algorithm SA of Ahrens and Dieter (1972).
    pub fn exponential(&mut self) -> f64 {
        /// ln 2 added up so many times, which rounds otherwise than a product.
        const MULTIPLES: [f64; 40] = {
            let (mut sums, mut count) = ([0.0; 40], 1);
            while count < sums.len() {
                sums[count] = sums[count - 1] + LN_2;
                count += 1;
            }
            sums
        };
        // The exponent tells how often it must be doubled to pass 1.
        let first = self.uniform();
        let doublings = 1023 - ((first.to_bits() - 1) >> 52);
        let (whole, u) =
            (MULTIPLES[doublings as usize - 1], first * (1u64 << doublings) as f64 - 1.0);
        if u <= LN_2 {
            return whole + u;
        }
        let (mut least, mut term, mut threshold) = (self.uniform(), LN_2, LN_2);
        for k in 2..=16 {
            least = least.min(self.uniform());
            term *= LN_2 / f64::from(k);
            threshold += term;
            if u <= threshold {
                break;
            }
        }
        whole + least * LN_2
    }

    /// One of 0, 1, ..., `count` - 1, by rejection from the next power of two.
    #[inline]
    pub fn index(&mut self, count: u64) -> u64 {
        if self.rounds_indices {
            const STEPS: f64 = (1 << 25) as f64;
            let u = self.uniform();
            let is_coarse = count > i32::MAX as u64;
            let u = if is_coarse { ((STEPS * u).floor() + self.uniform()) / STEPS } else { u };
            return (count as f64 * u) as u64;
        }
        let bits = count.next_power_of_two().trailing_zeros();
        loop {
            let joined =
                (0..=bits / 16).fold(0, |high, _| high << 16 | u64::from(self.word() >> 16));
            let candidate = joined & ((1 << bits) - 1);
            if candidate < count.max(1) {
                return candidate;
            }
        }
    }
}

/// One uniform made of two, because 32 bits would not reach the normal's tails.
#[inline]
fn refined(coarse: f64, fine: f64) -> f64 {
    const STEPS: f64 = (1 << 27) as f64;
    (f64::from((coarse * STEPS) as i32) + fine) / STEPS
}

#[inline]
fn temper(mut word: u32) -> u32 {
    word ^= word >> 11;
    word ^= (word << 7) & 0x9D2C_5680;
    word ^= (word << 15) & 0xEFC6_0000;
    word ^ (word >> 18)
}

#[inline]
fn unit_fraction(word: u32) -> f64 {
    const STEP: f64 = 1.0 / (1u64 << 32) as f64;
    const IN_PLACE_OF_ZERO: f64 = 0.5 / u32::MAX as f64;
    let fraction = f64::from(word) * STEP;
    if fraction > IN_PLACE_OF_ZERO { fraction } else { IN_PLACE_OF_ZERO }
}

//! Loops that touch only numbers, run on plain doubles.
//!
//! A loop's instructions are translated one for one into `ops`. Its variables are copied into
//! `cells`, where integers and logicals are doubles too. At the first op that cannot be done there,
//! the cells are copied back, and the machine goes on from that very instruction.

mod cells;
mod ops;
mod run;

use super::banks::Banks;
use super::code::Instruction;
use crate::value::{Env, Layout};
use cells::Cells;
use ops::Translation;
use std::cell::{Cell, OnceCell};

/// Fewer rounds than this do not repay the copying.
const ENOUGH_ROUNDS: u32 = 4;
const LONGEST_WAIT: u32 = 1 << 10;

/// Stands at the top of a loop, and decides whether to try it on cells.
#[derive(Default)]
pub struct NumericLoop {
    /// The position after the loop's last instruction.
    pub end: usize,
    translation: OnceCell<Option<Translation>>,
    /// How many rounds have gone by since the last try.
    rounds: Cell<u32>,
    /// It doubles with each try that ends at once.
    wait: Cell<u32>,
}

impl NumericLoop {
    /// Counts a round, and says whether it is time to try.
    #[inline(always)]
    pub fn is_due(&self) -> bool {
        self.rounds.update(|rounds| rounds + 1);
        self.rounds.get()
            > self.wait.get() + u32::from(self.translation.get().is_none()) * ENOUGH_ROUNDS
    }

    /// Runs from `start`, and gives the position of the first instruction that is left to do.
    #[inline(never)]
    pub fn run(
        &self,
        instructions: &[Instruction],
        start: usize,
        banks: &mut Banks,
        scope: (&Layout, &Env),
    ) -> usize {
        let translation =
            self.translation.get_or_init(|| Translation::of(instructions, start..self.end));
        let (stop, rounds) = translation.as_ref().map_or((start, 0), |translation| {
            let mut cells = Cells::filled(translation, banks, scope);
            let (stop, rounds) = run::run(&translation.ops, &mut cells);
            cells.write_back(translation, banks);
            (start.wrapping_add(stop), rounds)
        });
        self.rounds.set(0);
        self.wait.update(|wait| {
            if rounds < ENOUGH_ROUNDS.into() { LONGEST_WAIT.min(2 * wait + 1) } else { 0 }
        });
        stop
    }
}

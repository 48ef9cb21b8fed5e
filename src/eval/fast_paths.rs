//! Switches for the evaluator's short cuts. None may change what a program does, which a test
//! checks by running random programs with each turned off.

use super::Session;
use crate::value::NameSet;

#[derive(Clone, Copy, Debug)]
pub struct FastPaths {
    /// Operators and control flow run as instructions, and not as calls.
    pub inlining: bool,
    /// Instructions on single numbers run in a tight loop.
    pub scalar_loop: bool,
    /// Whole loops run on plain doubles.
    pub numeric_loops: bool,
    /// Arguments such as `n - 1` are worked out at once.
    pub early_arguments: bool,
    /// A call remembers the built-in that its name means.
    pub remembered_builtins: bool,
}

impl FastPaths {
    pub const ALL: Self = Self {
        inlining: true,
        scalar_loop: true,
        numeric_loops: true,
        early_arguments: true,
        remembered_builtins: true,
    };
}

impl Session {
    pub fn set_fast_paths(&mut self, fast_paths: FastPaths) {
        let is_trusting = fast_paths.inlining && fast_paths.scalar_loop;
        self.always_doubted = if is_trusting { NameSet::EMPTY } else { NameSet::ALL };
        self.fast_paths = fast_paths;
    }
}

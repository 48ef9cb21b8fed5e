//! Scales: from data to positions, colours, sizes and shapes, and back to breaks and labels.

mod looks;
mod ticks;
mod training;

crate::builtin_modules! {
    files {
        mod declarations;
        mod general;
        pub mod limits;
    }
}

pub use declarations::preferred;
pub use ticks::Ticks;
pub use training::Scale;

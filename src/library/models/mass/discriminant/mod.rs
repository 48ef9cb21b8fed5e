//! Linear and quadratic discriminant analysis (Ripley, 1996, chapter 3).

pub mod fitting;
pub mod prediction;

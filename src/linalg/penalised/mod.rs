//! Penalised least squares: the Cholesky factor of [ZΛ B]'W[ZΛ B] with 1 added to the diagonal of
//! its first block (Bates, Mächler, Bolker and Walker, 2015).
//!
//! Z is made of terms, each with a few columns for every level of a grouping. The *leading*
//! grouping, which has the most columns, gives one small diagonal block for each level. The
//! *other* effects fall into clusters that no row joins, and each cluster is dense. B, the
//! *border*, is a few dense columns such as [X y].

mod factor;
mod layout;
mod products;
mod variances;

pub use factor::Factor;
pub use layout::{Grouping, Layout};
pub use products::Products;
pub use variances::Variances;

/// A matrix for each term.
pub type ByTerm = Vec<nalgebra::DMatrix<f64>>;

//! Minima, roots and integrals of users' functions.

mod objective;

crate::builtin_modules! {
    files {
        mod nlm;
        mod optim;
        mod univariate;
    }
}

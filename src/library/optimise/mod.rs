//! Minima, roots and integrals of users' functions.

mod objective;

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod differences;
        mod nlm;
        mod optim;
        mod univariate;
    }
}

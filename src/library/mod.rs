//! R's default packages, by topic. A topic imports only from those before it in [`TOPICS`].

use crate::eval::{Folder, Session};
use crate::value::Result;

/// Declares each topic's folder, and lists it under its heading in the reference.
macro_rules! topics {
    ($($folder:ident $heading:literal)*) => {
        crate::builtin_modules! { folders { $(pub mod $folder;)* } }
        pub const TOPICS: &[(&str, Folder)] = &[$(($heading, $folder::BUILTINS)),*];
    };
}

topics! {
    language "The language"
    s4 "S4 classes"
    vectors "Vectors and mathematics"
    text "Text"
    factors "Factors"
    dates "Dates and times"
    matrix "Matrices"
    frames "Data frames"
    io "Files and output"
    tables "Tables of counts"
    loading "Packages and the search path"
    datasets "Data sets"
    descriptive "Describing data"
    distributions "Distributions and random numbers"
    tests "Tests"
    smoothing "Densities and smoothers"
    multivariate "Multivariate analysis"
    optimise "Minima, roots and integrals"
    models "Models"
    series "Time series"
    graphics "Graphics"
    help "Help"
}

/// Writes out whatever a session still holds.
pub fn finish(session: &mut Session) -> Result<()> {
    graphics::close_all(session).and(io::finish(session)).and(session.console.flush())
}

//! The packages that are built in. Each imports only from those before it in the list.

use crate::eval::{Console, Package, Session};
use crate::library;

/// Declares each package's folder, and lists its `PACKAGE`.
macro_rules! packages {
    ($($folder:ident)*) => {
        $(pub mod $folder;)*
        pub const PACKAGES: &[&Package] = &[$(&$folder::PACKAGE),*];
    };
}

packages! {
    rlang
    lifecycle
    magrittr
    tibble
    tidyselect
    dplyr
    tidyr
    glue
    stringr
    forcats
    lubridate
    vctrs
    purrr
    reshape2
    datatable
    tools
    parallel
    compiler
    splines
    matrix
    mass
    car
    lmtest
    fixest
    mvtnorm
    leaps
    glmnet
    nnet
    class
    hms
    foreign
    readxl
    readr
    haven
    knitr
    rmarkdown
    kableextra
    conflicted
    remotes
    devtools
    nlme
    lme4
    pbkrtest
    lmertest
    generics
    broom
    broommixed
    scales
    ggplot2
    grid
    lattice
    gridextra
    cowplot
    patchwork
    ggally
    ggpubr
    tidyverse
    teach
}

/// A session with every built-in and R's default options.
pub fn new_session(console: Console) -> Session {
    let mut session = Session::new(&library::BUILTINS, PACKAGES, console);
    library::language::options::set_defaults(&mut session);
    session
}

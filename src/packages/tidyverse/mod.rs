//! `library(tidyverse)`, which attaches those of its packages that are built in.

crate::builtin_modules! {}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("tidyverse", "2.0.0", "Attaches the core packages of the tidyverse", BUILTINS)
        .depending_on(&[
            "ggplot2",
            "tibble",
            "tidyr",
            "readr",
            "purrr",
            "dplyr",
            "stringr",
            "forcats",
            "lubridate",
        ]);

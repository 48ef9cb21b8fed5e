//! The small sets that dplyr has, each with its source.

use crate::library::datasets::loading::data_sets;

data_sets! {
    "band_instruments" "What three members of the Beatles and the Rolling Stones play. From the \
                        package dplyr (MIT licence)."
    "band_instruments2" "The same as band_instruments, with its first column named artist."
    "band_members" "The bands of three musicians. From the package dplyr (MIT licence)."
    "starwars" "87 characters of the Star Wars films. From SWAPI, \
                by way of the package dplyr (MIT licence)."
}

//! The small sets that R's package lme4 has, each with its original source.

use crate::library::datasets::loading::data_sets;

data_sets! {
    "cake" "The angle at which 270 cakes broke, by recipe and baking temperature. From Cook \
            (1938), by way of Cochran and Cox (1957)."
    "cbpp" "New cases of pleuropneumonia in 15 herds of zebu, over four periods. From Lesnoff \
            and others (2004)."
    "Dyestuff" "Yields of a dye from six batches of an intermediate. From Davies and Goldsmith \
                (1972)."
    "Dyestuff2" "Invented yields whose batches differ less than chance would have it. From Box \
                 and Tiao (1973)."
    "grouseticks" "Ticks on the heads of 403 red grouse chicks. From Elston and others (2001)."
    "Pastes" "Strength of a paste, in three casks from each of ten batches. From Davies and \
              Goldsmith (1972)."
    "Penicillin" "Six samples of penicillin, each assayed on 24 plates. From Davies and \
                  Goldsmith (1972)."
    "sleepstudy" "Reaction times of 18 people over ten days of short sleep. From Belenky and \
                  others (2003)."
    "VerbAgg" "Answers of 316 people to 24 questions on verbal aggression. From De Boeck and \
               Wilson (2004)."
}

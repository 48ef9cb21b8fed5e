//! The small sets that R's package nlme has, each with its original source.

use crate::library::datasets::loading::data_sets;

data_sets! {
    "Alfalfa" "Yields of three varieties of alfalfa in a split plot. From Snedecor and Cochran \
               (1980)."
    "Assay" "Optical densities on a plate of cell cultures. From Pinheiro and Bates (2000)."
    "BodyWeight" "Weights of 16 rats on three diets, over 64 days. From Crowder and Hand (1990)."
    "Dialyzer" "Filtration rates of 20 dialysers at seven pressures. From Vonesh and Carter (1992)."
    "ergoStool" "The effort that nine people needed to rise from four stools. From Devore (2000)."
    "Gasoline" "Yields of petrol from ten crude oils. From Prater (1955)."
    "Glucose2" "Blood glucose of seven people after a dose of alcohol. From Hand and Crowder \
                (1996)."
    "Gun" "Rounds that nine teams fired in a minute, by two methods. From Hicks (1993)."
    "IGF" "Assays of a growth factor with ten lots of tracer. From Davidian and Giltinan (1995)."
    "Machines" "Scores of six workers on three machines. From Milliken and Johnson (1992)."
    "MathAchieve" "Mathematics scores of 7,185 pupils. From the survey High School and Beyond (1982)."
    "MathAchSchool" "The 160 schools of those pupils. From the survey High School and Beyond (1982)."
    "Meat" "Tenderness of beef after six times in storage. From Cochran and Cox (1957)."
    "Milk" "Protein in the milk of 79 cows on three diets, week by week. From Diggle, \
            Liang and Zeger (1994)."
    "Oats" "Yields of three varieties of oats at four doses of nitrogen, \
            in a split plot. From Venables and Ripley (2002)."
    "Orthodont" "Growth of the skulls of 27 children. From Potthoff and Roy (1964)."
    "Ovary" "Follicles in the ovaries of eleven mares, day by day. From Pierson and Ginther (1987)."
    "Oxboys" "Heights of 26 boys in Oxford on nine occasions. From Pinheiro and Bates (2000)."
    "Oxide" "Thickness of oxide on wafers from eight lots. From Littell, Milliken, \
             Stroup and Wolfinger (1996)."
    "Pixel" "Brightness of dogs' lymph nodes in scans. From Pinheiro and Bates (2000)."
    "Rail" "Times that a sound wave took along six rails. From Devore (2000)."
    "RatPupWeight" "Birth weights of 322 rats in 27 litters. From Pinheiro and Bates (2000)."
    "Soybean" "Leaf weights of two kinds of soybean as they grew. From Davidian and Giltinan \
               (1995)."
    "Spruce" "Sizes of 79 spruce trees over two seasons. From Diggle, Liang and Zeger (1994)."
    "Wafer" "Current against voltage at eight sites on each of ten wafers. From Pinheiro and \
             Bates (2000)."
    "Wheat" "Yields of wheat by moisture and fertiliser. From Pinheiro and Bates (2000)."
    "Wheat2" "Yields of 56 varieties of wheat, with the position of each plot. From Pinheiro \
              and Bates (2000)."
}

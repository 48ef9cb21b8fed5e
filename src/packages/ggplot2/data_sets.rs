//! The small sets of ggplot2, each with its original source.

use crate::library::datasets::loading::data_sets;

data_sets! {
    "economics" "Monthly spending, saving and unemployment in the US, \
                 1967 to 2015. From the Federal Reserve Bank of St. Louis (FRED)."
    "economics_long" "The series of economics, one under another. From the Federal Reserve Bank \
                      of St. Louis (FRED)."
    "faithfuld" "A density of Old Faithful's eruptions and waits, \
                 on a grid. From the data of Azzalini and Bowman (1990)."
    "mpg" "Fuel economy of 38 car models in 1999 and 2008. From the US Environmental Protection \
           Agency."
    "msleep" "How long 83 mammals sleep, and what they weigh. From Savage and West (2007), \
              with additions from Wikipedia."
    "presidential" "Terms and parties of the US presidents from Eisenhower to Trump. From the \
                    public record."
}

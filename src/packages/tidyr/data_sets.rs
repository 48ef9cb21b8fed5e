//! The small sets that tidyr (MIT licence) has, each with its source.

use crate::library::datasets::loading::data_sets;

data_sets! {
    "construction" "Homes completed in the United States in nine months of 2018. From the US \
                    Census Bureau."
    "fish_encounters" "Which stations on a river saw each tagged fish. From Myfanwy Johnston."
    "household" "The children of five families. From the package data.table, by way of tidyr."
    "relig_income" "Americans by religion and income. From the Pew Research Center."
    "smiths" "Two made-up people. From the package tidyr."
    "table1" "Tuberculosis cases and population of three countries. From the World Health \
              Organization."
    "table2" "The figures of table1, with a row for each count."
    "table3" "The figures of table1, with cases and population in one string."
    "table4a" "The cases of table1, with a column for each year."
    "table4b" "The populations of table1, with a column for each year."
    "table5" "The figures of table3, with the year in two parts."
    "us_rent_income" "Income and rent in each state in 2017. From the US Census Bureau's \
                      American Community Survey."
}

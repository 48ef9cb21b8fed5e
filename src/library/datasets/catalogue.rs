//! The sets that R's package datasets has, each with its original source.

use super::loading::data_sets;

data_sets! {
    "ability.cov" "Covariances of six ability tests taken by 112 people. From Bartholomew (1987)."
    "airquality" "Daily ozone, sun, wind and heat in New York in 1973. From the state's \
                  Department of Conservation and the National Weather Service."
    "anscombe" "Four unlike scatters that share one regression line. From Anscombe (1973)."
    "attenu" "Peak ground acceleration in 23 Californian earthquakes. From Joyner, \
              Boore and Porcella (1981)."
    "attitude" "How clerks in 30 departments rated their supervisors. From Chatterjee and Price \
                (1977)."
    "beaver1" "A beaver's temperature every ten minutes. From Reynolds (1994)."
    "beaver2" "A second beaver's temperature every ten minutes. From Reynolds (1994)."
    "BOD" "Oxygen demand of a water sample, by day. From Bates and Watts (1988)."
    "cars" "How far 50 cars took to stop, by speed. From Ezekiel (1930)."
    "ChickWeight" "The growth of chicks on four diets. From Crowder and Hand (1990)."
    "chickwts" "What chicks weighed after six weeks on six feeds. From a query in Biometrika \
                (1948)."
    "CO2" "Carbon dioxide taken up by chilled and unchilled grass. From Potvin, \
           Lechowicz and Tardif (1990)."
    "crimtab" "3000 prisoners by height and finger length. From Macdonell (1902), \
               by way of Lobry and Dufour."
    "DNase" "Optical density against concentration in 11 runs of an assay. From Davidian and \
             Giltinan (1995)."
    "esoph" "Cases of oesophageal cancer and controls, by age, \
             drink and tobacco. From Breslow and Day (1980)."
    "euro" "What one euro was worth in 11 old currencies. From the rates that the European \
            Union fixed in 1998."
    "euro.cross" "Rates between 11 currencies that the euro replaced. From the rates that the \
                  European Union fixed in 1998."
    "eurodist" "Kilometres by road between 21 European cities. From The Cambridge Encyclopaedia \
                (1990)."
    "faithful" "Lengths of Old Faithful's eruptions and of the waits between them. From Härdle \
                (1991)."
    "Formaldehyde" "A calibration curve for formaldehyde. From Bennett and Franklin (1954)."
    "freeny" "Quarterly revenue with four predictors. From Freeny (1977)."
    "freeny.x" "The predictors of freeny, as a matrix. From Freeny (1977)."
    "gait" "Hip and knee angles of 39 children through one stride. From the Motion Analysis \
            Laboratory of Children's Hospital, San Diego."
    "HairEyeColor" "592 students by hair, eyes and sex. From Snee (1974) and Friendly (1992)."
    "Harman23.cor" "Correlations of eight body measurements of 305 girls. From Harman (1976)."
    "Harman74.cor" "Correlations of 24 tests taken by 145 children. From Harman (1976)."
    "Indometh" "Indomethacin in the plasma of six people, over time. From Kwan and others (1976)."
    "infert" "A matched study of infertility after abortions. From Trichopoulos and others (1976)."
    "InsectSprays" "Insects counted after each of six sprays. From Beall (1942)."
    "iris" "Sepals and petals of 150 irises of three species. From Anderson (1935) and Fisher \
            (1936)."
    "iris3" "The iris measurements as a three-way array. From Anderson (1935) and Fisher (1936)."
    "islands" "The 48 largest landmasses, in thousands of square miles. From The World Almanac \
               (1975)."
    "LifeCycleSavings" "Saving, age structure and income in 50 countries. From Sterling (1977), \
                        by way of Belsley, Kuh and Welsch (1980)."
    "Loblolly" "Heights of pine trees by age and seed source. From Kung (1986)."
    "longley" "US employment with six collinear predictors, 1947 to 1962. From Longley (1967)."
    "morley" "Michelson's 100 measurements of the speed of light in 1879. From Stigler (1977) \
              and Weekes (1986)."
    "mtcars" "Fuel use and design of 32 cars of 1973 and 1974. From Motor Trend, \
              by way of Henderson and Velleman (1981)."
    "npk" "Yields of peas in a blocked trial of three fertilisers. From an exercise sheet of \
           Imperial College, London."
    "occupationalStatus" "British men by their own and their fathers' standing. From Goodman (1979)."
    "Orange" "Girths of five orange trees by age. From Draper and Smith (1998)."
    "OrchardSprays" "A Latin square on sprays that repel bees. From Finney (1947)."
    "penguins" "Bills, flippers and masses of 344 Antarctic penguins. From Gorman and the \
                Palmer Station LTER (2020)."
    "penguins_raw" "The penguins with all that was recorded in the field. From Gorman and the \
                    Palmer Station LTER (2020)."
    "PlantGrowth" "Dry weights of plants under a control and two treatments. From Dobson (1983)."
    "precip" "Inches of rain and snow a year in 70 US cities. From the Statistical Abstract of \
              the United States (1975)."
    "pressure" "Mercury's vapour pressure by temperature. From Weast (1973)."
    "Puromycin" "An enzyme's rate by concentration, in treated and untreated cells. From Bates \
                 and Watts (1988)."
    "quakes" "Place, depth and size of 1000 earthquakes near Fiji. From John Woodhouse, \
              by way of Harvard's PRIM-H project."
    "randu" "400 triples drawn by the flawed generator RANDU. From David Donoho."
    "rivers" "Miles run by 141 North American rivers. From The World Almanac (1975)."
    "rock" "Pores and permeability of 48 reservoir samples. From BP Research and Ronit Katz."
    "sleep" "Extra sleep that two drugs gave ten patients. From Cushny and Peebles (1905)."
    "stack.loss" "The response of stackloss, as a vector. From Brownlee (1965)."
    "stack.x" "The predictors of stackloss, as a matrix. From Brownlee (1965)."
    "stackloss" "Ammonia lost by a nitric acid plant on 21 days. From Brownlee (1965)."
    "state.abb" "Two-letter codes of the 50 US states. From the US Bureau of the Census (1977)."
    "state.area" "Square miles of the 50 US states. From the US Bureau of the Census (1977)."
    "state.center" "Longitude and latitude of the middle of each US state. From the US Bureau \
                    of the Census (1977)."
    "state.division" "Each US state's census division. From the US Bureau of the Census (1977)."
    "state.name" "What the 50 US states are called. From the US Bureau of the Census (1977)."
    "state.region" "Each US state's region. From the US Bureau of the Census (1977)."
    "state.x77" "Eight statistics on each US state in the 1970s. From the US Bureau of the \
                 Census (1977)."
    "swiss" "Fertility and society in 47 Swiss provinces around 1888. From Mosteller and Tukey \
             (1977)."
    "Theoph" "Theophylline in the serum of 12 people, over time. From Boeckmann, \
              Sheiner and Beal (1994)."
    "Titanic" "Those aboard the Titanic by class, sex, age and fate. From Dawson (1995)."
    "ToothGrowth" "Tooth cells of guinea pigs by dose and form of vitamin C. From Bliss (1952)."
    "trees" "Timber, height and width of 31 felled cherry trees. From Meyer (1953)."
    "UCBAdmissions" "Berkeley's applicants of 1973 by outcome, sex and department. From Bickel, \
                     Hammel and O'Connell (1975)."
    "USArrests" "Arrests for violent crimes in each US state in 1973. From The World Almanac \
                 (1975)."
    "UScitiesD" "Miles in a straight line between ten US cities. From Pierre Legendre."
    "USJudgeRatings" "How lawyers scored 43 judges. From the New Haven Register (1977)."
    "USPersonalExpenditure" "What Americans spent on five things, 1940 to 1960. From The World Almanac (1962)."
    "VADeaths" "Deaths per 1000 Virginians in 1940, by age and group. From Molyneaux, \
                Gilliam and Florant (1947)."
    "volcano" "Heights of Maunga Whau on a ten-metre grid. From Ross Ihaka, who digitised a map."
    "warpbreaks" "Breaks per loom by wool and tension. From Tippett (1950)."
    "women" "Mean weight at each height of American women in their thirties. From The World \
             Almanac (1975)."
    "WorldPhones" "Thousands of telephones by region, 1951 to 1961. From AT&T (1961)."
}

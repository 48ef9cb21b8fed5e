//! The sets that R's package MASS has, each with its original source.

use crate::library::datasets::loading::data_sets;

data_sets! {
    "abbey" "Nickel found in one rock by 31 analyses. From Abbey (1988)."
    "Aids2" "How long Australians lived after a diagnosis of AIDS. From P. J. Solomon and the \
             National Centre in HIV Epidemiology and Clinical Research."
    "Animals" "Brain against body mass in 28 species, dinosaurs among them. From Rousseeuw and \
               Leroy (1987)."
    "anorexia" "Weights of 72 patients before and after three treatments. From Hand and others \
                (1993)."
    "bacteria" "Repeated tests for H. influenzae in children on a drug or a placebo. From \
                Amanda Leach."
    "beav1" "A beaver's temperature every ten minutes. From Reynolds (1994)."
    "beav2" "A second beaver's temperature every ten minutes. From Reynolds (1994)."
    "biopsy" "Nine scores of 699 breast tumours, benign or malignant. From William Wolberg, \
              by way of the UCI repository."
    "birthwt" "189 births with the mothers' risk factors. From Hosmer and Lemeshow (1989)."
    "Boston" "House prices and their predictors in 506 Boston tracts. From Harrison and \
              Rubinfeld (1978)."
    "cabbages" "Weight and vitamin C of cabbages by cultivar and planting day. From Rawlings \
                (1988)."
    "caith" "People of Caithness by eyes and hair. From Fisher (1940)."
    "Cars93" "Price, size and performance of 93 car models. From Lock (1993)."
    "cats" "Heart against body weight in 144 cats. From Fisher (1947)."
    "cement" "Heat given off by 13 cements, by ingredient. From Woods, Steinour and Starke (1932)."
    "chem" "24 measurements of the copper in a flour. From the Analytical Methods Committee (1989)."
    "coop" "Seven specimens as six laboratories measured them. From the Analytical Methods \
            Committee (1987)."
    "cpus" "Speed and design of 209 processors. From Ein-Dor and Feldmesser (1987)."
    "crabs" "Five measurements of 200 rock crabs. From Campbell and Mahon (1974)."
    "Cushings" "Two steroids in the urine of 27 patients. From Aitchison and Dunsmore (1975)."
    "DDT" "The pesticide that 15 laboratories found in kale. From Finsterwalder (1976)."
    "eagles" "Attempts by one bald eagle to rob another. From Knight and Skagen (1988)."
    "epil" "Seizures of 59 patients on a drug or a placebo. From Thall and Vail (1990)."
    "farms" "Four traits of 20 Dutch farms. From Jongman and others (1987), \
             by way of Gower and Hand (1996)."
    "fgl" "Refraction and oxides of 214 pieces of glass. From B. German, \
           by way of Venables and Ripley (2002)."
    "forbes" "Boiling point against air pressure in the mountains. From Forbes (1857), \
              by way of Weisberg (1980)."
    "GAGurine" "Glycosaminoglycans in children's urine, by age. From Susan Prosser."
    "galaxies" "How fast 82 galaxies recede. From Roeder (1990)."
    "gehan" "Weeks in remission of 42 leukaemia patients, in pairs. From Gehan (1965)."
    "genotype" "Litter weights of rats by their own and their foster mother's type. From Bailey \
                (1953)."
    "geyser" "299 successive eruptions of Old Faithful. From Azzalini and Bowman (1990)."
    "gilgais" "Soil sampled at three depths along a line. From Webster (1977)."
    "hills" "Distance, climb and record of 35 Scottish races. From Atkinson (1986)."
    "housing" "Copenhagen tenants by satisfaction, influence, contact and dwelling. From Madsen \
               (1976)."
    "immer" "Five barleys at six sites in two years. From Immer, Hayes and Powers (1934)."
    "Insurance" "Motor claims and policies by district, car and age. From Baxter, \
                 Coutts and Ross (1980)."
    "leuk" "Weeks lived by 33 leukaemia patients, by white cell count. From Feigl and Zelen (1965)."
    "mammals" "Brain against body mass in 62 mammals. From Allison and Cicchetti (1976)."
    "mcycle" "A head's acceleration through a crash test. From Silverman (1985)."
    "Melanoma" "Days lived by 205 Danes after surgery for melanoma. From Andersen and others \
                (1993)."
    "menarche" "Warsaw girls who had reached menarche, by age. From Milicer and Szczotka (1966)."
    "michelson" "Michelson's 100 measurements of the speed of light in 1879. From Stigler \
                 (1977) and Weekes (1986)."
    "minn38" "Minnesota's school leavers of 1938, classified four ways. From Plackett (1974)."
    "motors" "Hours until 40 small motors failed, by temperature. From Kalbfleisch and Prentice \
              (1980)."
    "muscle" "Shortening of rat heart muscle by calcium concentration. From Linder, \
              Chakravarti and Vuagnat (1964)."
    "newcomb" "Newcomb's 66 timings of light. From Stigler (1973)."
    "nlschools" "Language scores of 2287 Dutch pupils, by class. From Snijders and Bosker (1999)."
    "npr1" "Porosity and permeability at 104 oil wells. From Maher, Carter and Lantz (1975)."
    "oats" "A split-plot trial of oats and manure. From Yates (1935)."
    "OME" "Hearing tests of children with glue ear. From Sarah Hogan."
    "painters" "The marks that de Piles gave 54 painters. From Davenport and Studdert-Kennedy \
                (1972)."
    "petrol" "Petrol got from ten crude oils. From Prater (1956)."
    "phones" "Millions of Belgian telephone calls a year, some misrecorded. From Rousseeuw and \
              Leroy (1987)."
    "Pima.te" "Diabetes and its predictors in 332 Pima women, for testing. From Smith and \
               others (1988)."
    "Pima.tr" "Diabetes and its predictors in 200 Pima women, for training. From Smith and \
               others (1988)."
    "Pima.tr2" "Pima.tr and 100 incomplete records. From Smith and others (1988)."
    "quine" "Days that 146 Australian children missed school. From S. Quine, \
             by way of Aitkin (1978)."
    "Rabbit" "Rise in five rabbits' blood pressure, by dose. From Ludbrook (1994)."
    "road" "Deaths on the roads of 26 US states. From an exercise of Imperial College, London."
    "rotifer" "Rotifers that stayed afloat in fluids of rising density. From Collett (1991)."
    "Rubber" "Wear of 30 rubbers by hardness and strength. From Davies (1947)."
    "ships" "Wave damage to cargo ships by type, age and service. From McCullagh and Nelder (1983)."
    "shoes" "Wear of two sole materials on ten boys. From Box, Hunter and Hunter (1978)."
    "shrimp" "How much shrimp 18 laboratories found in a cocktail. From King and Ryan (1976)."
    "shuttle" "When to land the space shuttle automatically. From Michie (1989)."
    "Sitka" "Sizes of 79 spruces through 1988, with and without ozone. From Diggle, \
             Liang and Zeger (1994)."
    "Sitka89" "Sizes of 79 spruces through 1989, with and without ozone. From Diggle, \
               Liang and Zeger (1994)."
    "Skye" "Three-part compositions of 23 lavas. From Thompson, Esson and Duncan (1972)."
    "snails" "Deaths of snails by species, exposure, humidity and heat. From the Zoology \
              Department of the University of Adelaide."
    "steam" "Pressure of steam by temperature. From Draper and Smith (1981)."
    "stormer" "Calibration times of a viscometer. From Williams (1959)."
    "survey" "Hands, pulse, height and habits of 237 Adelaide students. From Venables and \
              Ripley (2002)."
    "synth.te" "1000 simulated points of two classes, for testing. From Ripley (1994)."
    "synth.tr" "250 simulated points of two classes, for training. From Ripley (1994)."
    "topo" "Heights at 52 points of a plot of land. From Davis (1973)."
    "Traffic" "Daily accidents in Sweden with and without a speed limit. From Svensson (1981)."
    "UScereal" "What is in 65 breakfast cereals. From the ASA's Statistical Graphics Exposition \
                (1993)."
    "UScrime" "Crime and its predictors in 47 US states in 1960. From Ehrlich (1973)."
    "VA" "Days lived by 137 veterans in a trial on lung cancer. From Kalbfleisch and Prentice \
          (1980)."
    "waders" "19 species of shore bird counted at 15 sites. From Summers and others (1987)."
    "whiteside" "Gas burnt in a house before and after insulation. From Derek Whiteside of the \
                 UK Building Research Station."
    "wtloss" "One patient's weight through a diet. From T. Davies."
}

//! The time series of R's package datasets, each with its original source.

use super::loading::data_sets;

data_sets! {
    "airmiles" "Miles flown by the passengers of US airlines, 1937 to 1960. From the FAA \
                Statistical Handbook of Aviation."
    "AirPassengers" "Passengers on international flights each month, \
                     1949 to 1960. From Box and Jenkins (1976)."
    "austres" "Australia's population each quarter, 1971 to 1993. From Brockwell and Davis (1996)."
    "BJsales" "Sales at 150 times. From Box and Jenkins (1976)."
    "BJsales.lead" "An indicator that leads BJsales. From Box and Jenkins (1976)."
    "co2" "Carbon dioxide in the air at Mauna Loa each month, 1959 to 1997. From Keeling and \
           Whorf, Scripps Institution of Oceanography."
    "discoveries" "Great inventions and discoveries each year, 1860 to 1959. From The World \
                   Almanac (1975)."
    "EuStockMarkets" "Four European stock indices at each day's close, \
                      1991 to 1998. From Erste Bank, Vienna."
    "fdeaths" "British women who died of lung diseases each month, \
               1974 to 1979. From Diggle (1990)."
    "freeny.y" "The response of freeny, as a time series. From Freeny (1977)."
    "JohnsonJohnson" "Johnson & Johnson's earnings per share each quarter, \
                      1960 to 1980. From Shumway and Stoffer (2000)."
    "LakeHuron" "The level of Lake Huron each year, 1875 to 1972. From Brockwell and Davis (1991)."
    "ldeaths" "Britons who died of lung diseases each month, 1974 to 1979. From Diggle (1990)."
    "lh" "Luteinising hormone in 48 samples of a woman's blood. From Diggle (1990)."
    "lynx" "Lynx trapped in Canada each year, 1821 to 1934. From Brockwell and Davis (1991)."
    "mdeaths" "British men who died of lung diseases each month, 1974 to 1979. From Diggle (1990)."
    "nhtemp" "New Haven's mean temperature each year, 1912 to 1971. From Vaux and Brinker (1972)."
    "Nile" "The flow of the Nile at Aswan each year, 1871 to 1970. From Cobb (1978), \
            by way of Durbin and Koopman (2001)."
    "nottem" "Nottingham's mean temperature each month, 1920 to 1939. From Anderson (1976)."
    "presidents" "Approval of the US president each quarter, 1945 to 1974. From Gallup."
    "Seatbelts" "Casualties on British roads each month, before and after the seat belt law. \
                 From Harvey (1989)."
    "sunspot.year" "Sunspot numbers each year, 1700 to 1988. From Tong (1996)."
    "sunspots" "Sunspot numbers each month, 1749 to 1983. From Andrews and Herzberg (1985)."
    "treering" "Widths of a bristlecone pine's rings over 7980 years. From the Time Series Data \
                Library."
    "UKDriverDeaths" "British car drivers killed or badly hurt each month, \
                      1969 to 1984. From Harvey (1989)."
    "UKgas" "Gas used in Britain each quarter, 1960 to 1986. From Durbin and Koopman (2001)."
    "USAccDeaths" "Accidental deaths in the US each month, 1973 to 1978. From Brockwell and \
                   Davis (1991)."
    "uspop" "The US population at each census, 1790 to 1970. From McNeil (1977)."
    "WWWusage" "Users connected to a server in each of 100 minutes. From Durbin and Koopman (2001)."
}

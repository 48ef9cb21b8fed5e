library(dplyr, warn.conflicts = FALSE)
day <- as.Date("2020-02-29")
time <- as.POSIXct("2021-03-13 12:00", tz = "America/New_York")
bind_rows(tibble(d = day), tibble(d = time))$d
coalesce(day, time)
names(as.data.frame(Nile))

library(lubridate)
d <- ymd("2024-01-31"); t <- ymd_hms("2024-03-09 10:20:30", tz = "America/New_York")
ymd(c("20240102", "24-1-2", "2024 Jan 2nd", "x", NA, "2024-02-30")); mdy(1022024); dmy("31JAN2017"); yq("2024 Q3")
mdy_hm("1/2/2024 1:05 PM"); ymd_hms("2024-01-02T10:00:00+02:00"); ymd(character())
parse_date_time(c("1/2/2024", "2024-01-03 10:00"), c("mdy", "ymd HM"))
c(year(t), month(t), day(t), wday(t), yday(t), hour(t), isoweek(t), quarter(t)); decimal_date(d)
month(d, label = TRUE); wday(d, TRUE, FALSE, week_start = 1); days_in_month(d); leap_year(2023:2024)
floor_date(d, "week"); ceiling_date(d, "month"); round_date(t, "15 mins"); floor_date(t, "season")
d + months(0:1); d %m+% months(1); t + days(1); t + ddays(1); d + hours(1); d - years(1)
c(days(1) + hours(2), minutes(3), NA); dseconds(c(1, 90, 4e7)); seconds_to_period(1e5); hms("10:20:30")
i <- interval(ymd("2000-02-15"), d); i; i / years(1); i %/% months(1); as.period(i); d %within% i
update(t, month = 1, mday = 32); with_tz(t, "UTC"); force_tz(t, "UTC"); make_date(2024, 2, 28:30)
month(d) <- 3; d
dplyr::arrange(tibble::tibble(n = 2:1, p = days(2:1), u = ddays(2:1)), n)

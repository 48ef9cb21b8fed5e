# Dates and spans keep their meaning through sets, joins, stacking and grouping.
days <- as.Date("2020-01-01") + 0:2
union(days[1], days[2])
intersect(days, days[2])
setdiff(days, days[2])
union(days[1], 3)
merge(data.frame(k = days, a = 1:3), data.frame(k = "2020-01-02", b = 2))
merge(data.frame(k = days, a = 1:3), data.frame(k = factor("2020-01-03"), b = 2))
minutes <- as.difftime(c(30, 60, 90, 120), units = "mins")
rbind(data.frame(t = as.difftime(1, units = "hours")), data.frame(t = minutes))
aggregate(t ~ g, data.frame(t = minutes, g = c(1, 1, 2, 2)), mean)
as.matrix(data.frame(t = minutes[1:2], b = 1:2))

years <- as.roman(c(4, 1990, 4999, 5000))
years
format(years[1:2])
as.integer(as.roman(c("xiv", "12")))
years[1] * 3
years > 10
as.hexmode(c(1, 255))
as.character(as.hexmode(c("1", "ff")))
format(as.hexmode(10), width = 4, upper.case = TRUE)
as.octmode(c(8, 64))[1]
str(strcapture("(.)_(.)", c("a_1", "zz"), data.frame(letter = "", n = 0L)))
adist(c(a = "kitten", b = NA), c("Sitting", "mitten"), ignore.case = TRUE)
str(as.difftime(1:9, units = "days"))
str(rep(TRUE, 9), vec.len = 1)

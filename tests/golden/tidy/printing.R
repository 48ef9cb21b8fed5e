library(tibble)
tibble(a = c(1, 10.5, NA, -123456.789), b = c(0.00001234, 1, 2, 3), c = c(1e10, 1, 2, NaN), d = c(1e-20, 1, 2, Inf))
tibble(a = c(1e5, 123456.7, 999.9, 99.99), b = c(1.5e-10, 1, -2, NA), c = c(1e-300, 1e300, -1e-5, 0), d = c(0.1 + 0.2, 0.99999, 1 / 3, 2))
tibble(s = c("a b", "", " x", NA), t = c("a\nb", "q\"r", "NA", "é"), f = factor(c("u", NA, "v", "v")), o = ordered(1:4), `a b` = as.Date("2020-01-01") + c(0:2, NA))
tibble(l = list(1:3, NULL, cars, tibble(a = 1), lm(dist ~ speed, cars), diag(2), mean, list(a = 1), y ~ x))
tibble(m = matrix(1:4, 2), d = tibble(x = 1:2, y = c("a", "b")), z = scale(1:2), t = table(1:2))
tibble()
tibble(a = integer(), b = character())
cars <- as_tibble(mtcars, rownames = "model")
cars
print(cars, n = 2, width = 30)
long <- tibble(a_very_long_column_name_number_one = 1:2, a_very_long_column_name_number_two = c(strrep("text ", 12), "b"), a_very_long_column_name_number_3 = 1.5, short = 2, another_long_one_here = 3)
long
print(long, width = Inf)
print(as_tibble(matrix(1, 2, 90, dimnames = list(NULL, paste0("week", 1:90)))))
glimpse(iris)
glimpse(tibble(f = factor(c("a,b", NA)), x = c(1.5, NA), l = list(1:2, NULL)), width = 30)
str(cars[1:2])
x <- tribble(~a, ~b, 1, "p", 2, "q")
x[3, ] <- list(5, "r")
x$c <- 0
x[x$a > 1, -1]
add_row(add_column(x, d = 3:1, .before = "b"), a = 9, .after = 1)
deframe(enframe(c(u = 1, v = 2)))
options(pillar.sigfig = 6)
tibble(pi)

# Row numbers that were set again count as row names, and earn a star.
marked <- tibble(a = 1:3)
attributes(marked) <- c(attributes(marked), note = "x")
marked
tibble(`my x` = numeric())

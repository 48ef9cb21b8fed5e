library(tibble)
options(width = 60)
# A title that is cut loses its backticks.
tibble(`a very long name with blanks in it` = 1, `another very long name with blanks` = 2, z = 4)
# Whole columns come before the later parts of a matrix or a data frame.
tibble(a = strrep("a", 30), m = matrix(1:9, 1), b = 1)
tibble(a = "a", d = as_tibble(mtcars[1, ]), b = strrep("b", 12), m = cbind(1, 2))
broom::augment(lm(mpg ~ poly(wt, 2), mtcars))
tibble(a = strrep("a", 70), wait = as.difftime(24.75, units = "days"), b = strrep("b", 70))
tibble(x = c(6.7e-9, 2.5e-9, 1.3e-9, 1.2e-25, 32))
glimpse(tibble(a = 1:12, day = as.Date("2020-01-01") + 1:12, x = 1:12 / 7, t = table(1:12)))
as_tibble(ts(1:2))
as_tibble(table(1:2, 1:2), .name_repair = "unique_quiet")

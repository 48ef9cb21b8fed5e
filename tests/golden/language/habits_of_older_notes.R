options(width = 50, str = strOptions(strict.width = "cut", vec.len = 2))
str(iris)
str(pi, digits.d = 5)
options(str = strOptions())
str(y ~ a1 + a2 + a3 + a4 + a5 + a6 + a7 + a8 + a9 + b1 + b2, give.attr = FALSE)
quote(a$"c d"$"e")
table(c(NA, NaN, 1), exclude = NULL)
table(c(NaN, NA, 1), exclude = NULL)
f <- function(size, ...) c(hasArg(size), hasArg("trim"))
f(1)
f(trim = 2)
show(1:2)
withAutoprint({
  x <- 2
  x + 1
})
x <- c(a = 1, b = 2)
mostattributes(x) <- list(units = "cm", dim = c(3, 3), names = c("u", "v"))
x
as(c(a = 1.5), "integer")
as(1:2, "character")
as(1:2, "matrix")
inherits(try(unname(cars, force = TRUE), silent = TRUE), "try-error")

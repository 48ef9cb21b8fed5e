f <- function(...) match.call(expand.dots = FALSE)$...
f(1, b = x)
g <- function(...) { m <- match.call(expand.dots = FALSE); m$... <- NULL; m }
g(1)
names(quote(f(a = 1, b = 2))[-1])
(function(x, y) names(match.call()[-1]))(1, 2)
list(c("a", "b"), "matrix") == "matrix"

# What all.equal says of factors, frames, attributes, code and environments.
all.equal(factor(c("a", "b")), factor(c("a", "c")))
all.equal(c("a", "b"), factor(c("a", "b")))
all.equal(data.frame(a = 1:2, b = c("x", "y")), data.frame(a = c(1, 3), c = c("x", "z")))
all.equal(data.frame(a = 1:2), data.frame(a = 1:3))
all.equal(list(a = 1, b = 2, c = 3), list(a = 1, b = 3))
all.equal(matrix(1:4, 2), matrix(1:4, 1))
all.equal(matrix(1:2), 1:2, check.attributes = FALSE)
all.equal(1, 1.1, scale = 2); all.equal(c(1, 2), c(1, 2.2), countEQ = TRUE); all.equal(Inf, 1)
all.equal(c(TRUE, TRUE), c(FALSE, FALSE)); all.equal(NULL, 1)
all.equal(y ~ x, y ~ z); all.equal(y ~ x, ~z); all.equal(quote(a + b), quote(a))
all.equal(list2env(list(a = 1, b = 2)), list2env(list(a = 1, b = 3)))
all.equal.loose <- function(target, current, ...) TRUE
all.equal(list(structure(1, class = "loose")), list(2))

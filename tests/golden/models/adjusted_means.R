# Where terms are not orthogonal, means and their differences are the fitted model's. GNU R's are
# not, so each is held against predictions on a grid of the other factors.
set.seed(2)
n <- 60
d <- data.frame(a = factor(sample(3, n, TRUE, c(3, 2, 1))), b = sample(c("u", "v", "w"), n, TRUE),
                on = runif(n) < 0.4, w = runif(n, 1, 3))
d$x <- rnorm(n) + as.integer(d$a)
d$y <- d$x + as.integer(d$a) + d$on + rnorm(n)
grid <- expand.grid(a = levels(d$a), b = c("u", "v", "w"), on = c(FALSE, TRUE), x = mean(d$x))
holds <- function(fit, term) {
  by <- interaction(grid[strsplit(term, ":")[[1]]])
  rows <- rowsum(model.matrix(delete.response(terms(fit)), grid, contrasts.arg = fit$contrasts), by) / c(table(by))
  pairs <- combn(nrow(rows), 2)
  contrasts <- rows[pairs[2, ], , drop = FALSE] - rows[pairs[1, ], , drop = FALSE]
  difference <- c(contrasts %*% coef(fit))
  error <- sqrt(rowSums(contrasts %*% vcov(fit) * contrasts) / 2)
  half <- qtukey(0.95, nrow(rows), fit$df.residual) * error
  p <- ptukey(abs(difference) / error, nrow(rows), fit$df.residual, lower.tail = FALSE)
  c(isTRUE(all.equal(c(TukeyHSD(fit, term)[[1]]), unname(c(difference, difference - half, difference + half, p)))),
    isTRUE(all.equal(as.vector(model.tables(fit, "means")$tables[[term]]), c(rows %*% coef(fit)))))
}
holds(aov(y ~ x + a, d), "a")
holds(aov(y ~ a * x, d), "a")
holds(aov(y ~ 0 + b + a, d), "a")
holds(aov(y ~ a * b, d), "a")
holds(aov(y ~ a * b, d), "b")
holds(aov(y ~ on + a * b + x, d), "a:b")
holds(aov(y ~ a + on, d, weights = w), "on")
holds(aov(y ~ a * b + x, d, contrasts = list(a = "contr.sum", b = "contr.poly")), "b")

# Effects are the coefficients that sum to zero.
fit <- aov(y ~ a * b, d, contrasts = list(a = "contr.sum", b = "contr.sum"))
all.equal(unname(unlist(lapply(model.tables(fit)$tables, as.vector))), unname(unlist(dummy.coef(fit)[-1])))

# A level with an empty cell has no mean over the other factor.
gap <- aov(y ~ a * b, d, subset = !(a == 2 & b == "v"))
is.na(TukeyHSD(gap, "a")$a[, "diff"])

# Balanced incomplete blocks: the estimates within blocks, with the blocks fixed or as a stratum.
bib <- data.frame(block = gl(4, 3), t = factor(c(1, 2, 3, 1, 2, 4, 1, 3, 4, 2, 3, 4)),
                  y = c(73, 73, 75, 74, 75, 75, 71, 68, 75, 67, 72, 75))
fixed <- aov(y ~ block + t, bib)
strata <- aov(y ~ t + Error(block), bib)
all.equal(c(eff.aovlist(strata)), c(1, 8) / 9)
all.equal(TukeyHSD(strata)$t, TukeyHSD(fixed)$t)
all.equal(c(model.tables(strata, "means")$tables$t), c(model.tables(fixed, "means")$tables$t))
all.equal(se.contrast(strata, list(bib$t == 1, bib$t == 2)), sqrt(vcov(fixed)["t2", "t2"]))
inherits(try(model.tables(aov(y ~ t + Error(block), bib[-1, ])), silent = TRUE), "try-error")

# What GNU R cannot do with strata.
blocks <- aov(yield ~ N + Error(block), npk)
all.equal(coef(update(blocks, . ~ . + P)), coef(aov(yield ~ N + P + Error(block), npk)))
identical(model.matrix(blocks), model.matrix(yield ~ N, npk))
formula(blocks)

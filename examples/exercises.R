# Eight exercises on y = X beta + error, from solving a small system to what is estimable.
# They follow "What's a linear model?", from the course at https://arnabc74.github.io.
# rank_deficient.R works the same ones in plain R.

heading <- function(text) cat("\n==", text, "\n\n")

heading("1. Five rough measurements of three unknowns")
A <- rbind(c(3, 4, 1), c(3, 4, 1), c(4, 3, 2), c(4, 3, 2), c(6, 5, 2))
colnames(A) <- c("a", "b", "c")
measured <- c(3.4, 3.5, 10.1, 9.8, 5.6)
system <- solutions(lm(measured ~ A - 1))
system

heading("2. A design whose first column is the sum of the other two")
X <- cbind(1, c(1, 1, 0, 0), c(0, 0, 1, 1))
y <- c(3.4, 3.5, 10.5, 10.3)
fit <- lm(y ~ X - 1)
explain(fit)

heading("3. Two more solutions, and then all of them")
every <- solutions(fit)
every
others <- sapply(c(1, -2), function(t) every$solution + t * every$null.space[, 1])
others

heading("4. The fitted vector and the residual")
# coef(fit) has an NA, which would spread through the product. Any true solution will do.
by_hand <- drop(X %*% every$solution)
cbind(by_hand, fitted = fitted(fit), residual = resid(fit))

heading("5. Two poor measures of fit")
closeness <- function(response) {
  lengths <- explain(lm(response ~ X - 1))$lengths
  c(residual = lengths[["residual"]]^2, ratio = (lengths[["fitted"]] / lengths[["y"]])^2)
}
# New units change the first measure, and a new origin the second. The fit is as good as ever.
measures <- rbind(given = closeness(y), rescaled = closeness(1000 * y), shifted = closeness(y - 7))
measures

heading("6. Any basis of the column space gives the same projection")
# B (B'B)^-1 B'y lies in the column space and leaves a residual perpendicular to it.
# Only one point does both.
bases <- list(X[, 1:2], X[, 2:3], cbind(X[, 2] - X[, 3], 5 * X[, 1]))
projected <- sapply(bases, function(B) projection(B) %*% y)
projected
projection(X)
compare(three = fit, two = lm(y ~ bases[[3]] - 1))$relations

heading("7. What every solution agrees on")
# Solutions differ by multiples of (-1, 1, 1), so l'b is fixed exactly when l1 = l2 + l3.
difference <- estimable(fit, "X2 - X3")
difference
estimable(fit, c(0, 1, 0))
estimable(fit)

heading("8. The same for any design")
# l'b is fixed when l is perpendicular to the null space: when it is a combination of X's rows.
layout <- expand.grid(row = 1:2, column = 1:3)
Z <- cbind(1, outer(layout$row, 1:2, "=="), outer(layout$column, 1:3, "=="))
colnames(Z) <- c("mean", "row1", "row2", "col1", "col2", "col3")
two_way <- lm(c(12, 15, 11, 16, 19, 21) ~ Z - 1)
basis <- estimable(two_way)
basis
estimable(two_way, Z)$estimable

# Two kinds of atom cannot be weighed alone, but three compounds of them can:
#
#   3a + 4b = 9.8
#   4a +  b = 9.1
#   2a + 3b = 7.0
#
# Each weighing has an error, so no a and b satisfy all three. Least squares finds the nearest.

X <- cbind(a = c(3, 4, 2), b = c(4, 1, 3))
y <- c(9.8, 9.1, 7.0)

cat("By the formula:\n")
solve(t(X) %*% X) %*% t(X) %*% y

cat("\nBy lm, where - 1 leaves out the column of ones:\n")
fit <- lm(y ~ X - 1)
coef(fit)

cat("\nThe fitted values are the projection of y on the columns of X:\n")
P <- X %*% solve(t(X) %*% X) %*% t(X)
cbind(y, fitted = fitted(fit), projected = drop(P %*% y), residual = resid(fit))

cat("\nSo the residuals are perpendicular to every column:\n")
round(drop(t(X) %*% resid(fit)), 10)

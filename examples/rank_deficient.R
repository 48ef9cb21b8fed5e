# Least squares when the columns of X are not independent. These are worked answers to the
# exercises of "What's a linear model?", from the course at https://arnabc74.github.io.

heading <- function(...) cat("\n--", ..., "\n")

heading("1. Five equations in three unknowns")
A <- rbind(c(3, 4, 1), c(3, 4, 1), c(4, 3, 2), c(4, 3, 2), c(6, 5, 2))
w <- c(3.4, 3.5, 10.1, 9.8, 5.6)
coef(lm(w ~ A - 1))

heading("2. The first column is the sum of the others, so the last gets no coefficient")
X <- cbind(1, c(1, 1, 0, 0), c(0, 0, 1, 1))
y <- c(3.4, 3.5, 10.5, 10.3)
myfit <- lm(y ~ X - 1)
myfit$coef

heading("3. Every solution is this one plus a multiple of (1, -1, -1), which X sends to zero")
b <- ifelse(is.na(myfit$coef), 0, myfit$coef)
null <- c(1, -1, -1)
solutions <- cbind(b, b + null, b - 2.5 * null, deparse.level = 0)
solutions

heading("4. All give the same fitted vector")
cbind(X %*% solutions, lm = myfit$fitted, residual = myfit$resid)

heading("5. Neither measure of closeness is a good one")
closeness <- function(y) {
  fit <- lm(y ~ X - 1)
  c(distance = sum(fit$resid^2), ratio = sum(fit$fitted^2) / sum(y^2))
}
cat("New units change the first, and a new origin changes the second:\n")
round(rbind(as_given = closeness(y), in_grams = closeness(1000 * y), centred = closeness(y - 6.9)), 6)

heading("6. Any basis of the column space gives the same projection")
project <- function(B) drop(B %*% solve(t(B) %*% B) %*% t(B) %*% y)
rbind(project(X[, 1:2]), project(X[, 2:3]), project(X[, c(1, 3)]))

heading("7. b2 - b3 is the same for every solution, and b2 is not")
rbind(difference = solutions[2, ] - solutions[3, ], b2 = solutions[2, ])
cat("l'b is fixed exactly when l is perpendicular to (1, -1, -1), that is, l1 = l2 + l3.\n")

heading("8. For any X, that means l is a combination of the rows of X")
in_row_space <- function(l, X) qr(rbind(X, l))$rank == qr(X)$rank
c(`b2 - b3` = in_row_space(c(0, 1, -1), X), `b1 + b2` = in_row_space(c(1, 1, 0), X),
  b2 = in_row_space(c(0, 1, 0), X))

A <- matrix(c(4, 2, 1, 2, 5, 3, 1, 3, 6), 3)
B <- cbind(a = 1:4, b = c(2, 5, 9, 1), c = c(1, 0, 1, 0))
c(kappa(A), kappa(B), kappa(t(B)), kappa(B, exact = TRUE), kappa(qr(B)))
kappa(lm(mpg ~ wt + hp, mtcars))
chol(crossprod(B), pivot = TRUE)
attr(suppressWarnings(chol(tcrossprod(1:3), pivot = TRUE)), "rank")
q <- qr(B, LAPACK = TRUE)
q
qr.Q(q)
qr.coef(q, c(1, 3, 2, 7))

# Which zeros are exact decides how these print.
solve(A) %*% A
solve(toeplitz(0.5^(0:3)))
W <- model.matrix(~ gl(3, 2))
W %*% solve(t(W) %*% W) %*% t(W)
W <- model.matrix(~ gl(3, 4) * gl(2, 2, 12))
unname(solve(crossprod(W))) == 0
solve(crossprod(W)) %*% (t(W) %*% W[, 2])
attr(qr(W)$qr, "assign")

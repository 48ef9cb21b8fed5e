# Runs of dependent columns go to the end in their own order, in narrow and in wide matrices.
set.seed(1)
a <- rnorm(9)
b <- rnorm(9)
qr(cbind(a, 2 * a, 0, -a, b, a + b, 0, a * b, b))$pivot
X <- matrix(rnorm(20 * 6), 20)[, rep(1:6, c(1, 60, 2, 100, 30, 7))]
decomposed <- qr(X)
decomposed$rank
decomposed$pivot
which(!is.na(coef(lm(rnorm(20) ~ X))))

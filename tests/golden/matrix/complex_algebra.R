tidy <- function(z) round(z, 6) + 0
tidy(fft(1:8))
tidy(fft(fft(c(2, 7, 1)), inverse = TRUE) / 3)
tidy(fft(matrix(c(1, 5, 2, 8, 3, 3), 2)))
tidy(mvfft(cbind(1:4, c(1, 0, -1, 0))))
nextn(c(13, 1001))
tidy(convolve(1:3, c(0, 1, 0.5), type = "open"))
tidy(convolve(1:5, c(2, 1), type = "filter"))
tidy(convolve(1:3, c(0, 1, 0.5), conj = FALSE))
for (p in list(c(6, -5, 1), c(1, 0, 1), 1:8, c(1, -0.5, 0.3), c(1, 0, 0, 1), c(0, 1, 1), c(1i, 2, 3))) {
  print(tidy(polyroot(p)))
}
a <- matrix(c(2 + 1i, 1, -1i, 3), 2, dimnames = list(c("p", "q"), c("x", "y")))
a %*% a
t(a) %*% diag(2) %*% c(1, 1i)
crossprod(Conj(a), a)
tidy(solve(a))
unname(tidy(solve(a, c(1, 2i))))
tidy(eigen(a)$values)
tidy(eigen(a)$vectors)
eigen(a + Conj(t(a)), only.values = TRUE)
turn <- eigen(matrix(c(0, 1, -1, 0), 2))
tidy(turn$vectors %*% diag(turn$values) %*% solve(turn$vectors))

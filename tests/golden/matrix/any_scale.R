# Each decomposition is accurate at every size and scale. The sizes lie on both sides of each
# change of method. GNU R fails `general` at small scales, where it takes any matrix for symmetric.
set.seed(1)
near <- function(a, b) max(abs(a - b)) <= 1e-11 * max(abs(b))
orthonormal <- function(q) near(crossprod(q), diag(ncol(q)))
times <- function(q, d) q * rep(d, each = nrow(q))
failures <- character()
for (n in c(1, 2, 3, 7, 23, 26, 65, 131)) {
  x <- matrix(rnorm(2 * n * n), 2 * n)
  s <- crossprod(x) / n
  general <- s * runif(n, 1, 2)
  for (scale in c(1e-280, 1e12, if (n < 100) 1e280, if (n < 50) c(1e-25, 1, 1e28))) {
    e <- eigen(s * scale)
    g <- eigen(general * scale)
    tall <- svd(x * scale)
    square <- svd(general * scale)
    wide <- svd(t(x) * scale)
    q <- qr(x * scale)
    pivoted <- qr(x * scale, LAPACK = TRUE)
    r <- chol(s * scale, pivot = TRUE)
    holds <- c(
      symmetric = near(s %*% e$vectors, times(e$vectors, e$values / scale)) && orthonormal(e$vectors),
      values = near(eigen(s * scale, only.values = TRUE)$values, e$values),
      general = near(general %*% g$vectors, times(g$vectors, g$values / scale)),
      tall = near(x %*% tall$v, times(tall$u, tall$d / scale)) && orthonormal(tall$u),
      square = near(general %*% square$v, times(square$u, square$d / scale)) && orthonormal(square$v),
      wide = near(x %*% wide$u, times(wide$v, wide$d / scale)) && orthonormal(wide$v),
      singular = near(svd(x * scale, 0, 0)$d, tall$d),
      qr = near(qr.X(q) / scale, x) && q$rank == n,
      pivoted = near(qr.Q(pivoted) %*% qr.R(pivoted) / scale, x[, pivoted$pivot]),
      chol = near(crossprod(chol(s * scale) / sqrt(scale)), s),
      pivoted_chol = near(crossprod(r / sqrt(scale)), s[attr(r, "pivot"), attr(r, "pivot")]),
      solve = near(s %*% solve(s * scale) * scale, diag(n)),
      determinant = abs(determinant(s * scale)$modulus - sum(log(e$values))) < 1e-8,
      kappa = near(kappa(x * scale, exact = TRUE), tall$d[1] / tall$d[n])
    )
    failures <- c(failures, sprintf("%s %d %g", names(which(!holds | is.na(holds))), n, scale))
  }
}
failures

# A column of rounding noise is refused at any scale of the data, whatever made it.
refused <- function(a) inherits(try(solve(a), silent = TRUE), "try-error")
for (scale in c(1e-6, 1, 1e3, 1e9)) {
  x <- rnorm(40) * scale
  z <- rnorm(40) * scale
  noises <- list((x + 0.1 * scale) - x - 0.1 * scale, x / 3 * 3 + z - x - z, (x + 100 * scale) - 100 * scale - x)
  print(vapply(noises, function(noise) refused(crossprod(cbind(x, z, noise))) && refused(cov(cbind(noise, x, z))), NA))
}
refused(rbind(c(1, 2, 3), c(2, 1, 5), c(3e-17, -1e-17, 2e-17)))
refused(cbind(c(1, 2, 3), c(2, 1, 5), c(3e-17, -1e-17, 2e-17)))

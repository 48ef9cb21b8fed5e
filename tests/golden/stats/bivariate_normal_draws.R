# Seeded draws depend on the signs of the eigenvectors.
library(MASS)
for (S in list(diag(2), diag(c(4, 1)), diag(c(1, 4)), c(2, 1, 1, 3), c(4, 1, 1, 2), c(4, -1, -1, 2),
               c(1, -0.8, -0.8, 1), c(1, 0.5, 0.5, 1), c(2, -1, -1, 3))) {
  set.seed(1)
  print(round(mvrnorm(1, c(0, 0), matrix(S, 2)), 6))
}

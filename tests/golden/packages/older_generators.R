for (kind in c("Wichmann-Hill", "Marsaglia-Multicarry", "Super-Duper")) {
  suppressWarnings(set.seed(7, kind))
  print(.Random.seed)
  print(runif(2), digits = 15)
  saved <- .Random.seed
  print(c(sample(10), sample(1e6, 1)))
  print(c(rnorm(2), rexp(1)))
  .Random.seed <- saved
  print(sample(10))
  set.seed(8)
  print(RNGkind())
}
RNGkind("default")
runif(1)

set.seed(1)
x <- runif(3e5)
x[c(7, 2e5)] <- NA
x[4e4:1e5] <- 0
for (cut in c(-1, 0.5, 0.99999, 2)) {
  found <- which(x > cut)
  print(c(length(found), sum(found * x[found]), is.unsorted(found)))
}

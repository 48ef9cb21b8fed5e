y <- c(0, 1, 1)
nobs <- 3
weights <- rep(1, 3)
eval(binomial()$initialize)
mustart

# The first fit of a loop, after the loop's variable has moved on, beside the same fit made alone.
set.seed(1)
all <- data.frame(g = rep(1:2, each = 20), x = rnorm(40), z = rnorm(40), u = rnorm(40), w = runif(40))
all$y <- exp(all$x + rnorm(40) / 4); all$z[3] <- NA
first <- all[all$g == 1, ]
looped <- list()
for (k in 1:2) looped[[k]] <- list(
  lm(log(y) ~ poly(x, 2) + u, all[all$g == k, ], weights = w),
  glm(y ~ x + u, Gamma("log"), all, subset = g == k),
  lm(y ~ x + u, all[all$g == k, ], model = FALSE)
)
looped <- looped[[1]]
alone <- list(lm(log(y) ~ poly(x, 2) + u, first, weights = w), glm(y ~ x + u, Gamma("log"), first))

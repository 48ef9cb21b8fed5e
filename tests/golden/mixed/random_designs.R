# 200 seeded designs, unbalanced and nearly singular ones among them. reference.csv has the
# criteria that GNU R reached, and is written by running this there with the argument "record".
suppressMessages({ library(nlme); library(lme4) })

design <- function(seed) {
  set.seed(seed)
  groups <- sample(5:25, 1)
  sizes <- if (seed %% 3 == 0) rep(sample(4:8, 1), groups) else sample(2:10, groups, TRUE)
  d <- data.frame(g = factor(rep(seq_len(groups), sizes)), t = sequence(sizes))
  n <- nrow(d)
  d$h <- factor(sample(sample(3:9, 1), n, TRUE))
  d$x <- rnorm(n, sample(c(0, 5), 1), sample(c(0.3, 1, 4), 1))
  d$z <- runif(n)
  d$w <- runif(n, 0.5, 3)
  effects <- function(f) rnorm(nlevels(f), 0, sample(c(0, 0.05, 0.5, 1, 3), 1))[f]
  signal <- effects(d$g) + effects(d$g) * scale(d$x)[, 1] / 2 + effects(d$h) + d$z
  d$y <- 10 + signal + rnorm(n)
  d$yes <- rbinom(n, 1, plogis(signal / 2))
  d$count <- rpois(n, exp(0.5 + signal / 4))
  d
}

exact <- glmerControl(tolPwrss = 1e-12)
models <- list(
  function(d) lmer(y ~ x + z + (1 | g), d),
  function(d) lmer(y ~ x + (x | g), d),
  function(d) lmer(y ~ x + (x || g), d, REML = FALSE, weights = w),
  function(d) lmer(y ~ z + (1 | g) + (1 | h), d),
  function(d) lmer(y ~ x + (x | g) + (z | h), d, REML = FALSE),
  function(d) lmer(y ~ x + (1 | g/h), d),
  function(d) lmer(y ~ x + (x + z | g), d),
  function(d) glmer(yes ~ z + (1 | g), d, binomial, exact),
  function(d) glmer(count ~ z + (1 | g) + (1 | h), d, poisson, exact),
  function(d) lme(y ~ x, d, ~ 1 | g, corAR1(), varPower(form = ~ w)),
  function(d) gls(y ~ x, d, corARMA(form = ~ t | g, p = 1, q = 1), varIdent(form = ~ 1 | h))
)

criterion <- function(seed) {
  fit <- function() models[[seed %% length(models) + 1]](design(seed))
  tryCatch(-2 * c(logLik(suppressMessages(suppressWarnings(fit())))), error = function(e) NA)
}

ours <- sapply(1:200, criterion)
if (identical(commandArgs(TRUE), "record")) {
  write.csv(data.frame(criterion = round(ours, 8)), "reference.csv", row.names = FALSE)
}
theirs <- read.csv("reference.csv")$criterion
cat("fitted by GNU R:", sum(!is.na(theirs)), "\n")
cat("worse or not fitted:", which(!is.na(theirs) & (is.na(ours) | ours > theirs + 1e-6)), "\n")

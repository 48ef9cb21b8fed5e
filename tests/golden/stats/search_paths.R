# The constants of each search, established by the points that GNU R's tries: their number, and
# their sum to a few digits.
path <- function(search, f) {
  tried <- 0
  total <- 0
  search(function(x) { tried <<- tried + 1; total <<- total + sum(abs(x)); f(x) })
  cat(tried, signif(total, 5), "\n")
}
valley <- function(x) 100 * (x[2] - x[1]^2)^2 + (1 - x[1])^2
valley_slope <- function(x) c(-400 * x[1] * (x[2] - x[1]^2) - 2 * (1 - x[1]), 200 * (x[2] - x[1]^2))
plain <- function(x) sum(log(cosh((x - c(40, -25)) / 3)))
plain_slope <- function(x) tanh((x - c(40, -25)) / 3) / 3
waves <- function(x) sum(x^2 / 20 + sin(3 * x))
waves_slope <- function(x) x / 10 + 3 * cos(3 * x)
problems <- list(list(valley, valley_slope), list(plain, plain_slope), list(waves, waves_slope))
for (problem in problems) for (start in list(c(-1.2, 1), c(7, -3), c(0, 0))) {
  for (method in c("Nelder-Mead", "BFGS", "CG", "L-BFGS-B")) {
    path(function(f) optim(start, f, problem[[2]], method = method, control = list(maxit = 15)), problem[[1]])
  }
  set.seed(1)
  path(function(f) optim(start, f, method = "SANN", control = list(maxit = 200)), problem[[1]])
  # From (7, -3), nlm's early steps over the plain are not R's.
  if (start[1] != 7) cat(signif(nlm(problem[[1]], start, iterlim = 4)$estimate, 4), "\n")
}
path(function(f) uniroot(f, c(0, 9)), function(x) exp(x) - 30)
path(function(f) optimize(f, c(-3, 9)), waves)

# Starting values, read from fits that take no steps.
x <- c(1.2, 0.4, 2.9, 1.7, 3.8, 0.9, 2.2, 1.4)
for (density in c("weibull", "cauchy", "logistic", "t")) {
  print(suppressWarnings(MASS::fitdistr(x, density, control = list(maxit = 0))$estimate))
}
first <- suppressWarnings(MASS::rlm(dist ~ speed, cars, maxit = 1))
median(abs(resid(lm(dist ~ speed, cars)))) / first$s
suppressWarnings(MASS::rlm(dist ~ speed, cars, maxit = 1, scale.est = "Huber"))$s

# Steps for a range of no width, and the neighbourhoods and edges of loess.
for (x in c(0, 3, 12, 1234, 5e6)) print(pretty(x))
pretty(c(1, 1 + 1e-15))
length(pretty(c(-1e-11, 1)))
pretty(c(-1e-9, 1))
for (span in 0.5 - c(1e-7, 1e-6)) print(loess(dist ~ speed, cars, span = span)$enp)
loess(dist ~ speed, cars)$kd$vert
loess(dist ~ speed, cars, family = "symmetric")$s

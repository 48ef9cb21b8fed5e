# Searches take R's paths, so they stop at its points after as many evaluations.
banana <- function(x) 100 * (x[2] - x[1] * x[1])^2 + (1 - x[1])^2
show <- function(r) cat(signif(unlist(Filter(is.numeric, r)), 4), "\n")
set.seed(1)
for (method in c("Nelder-Mead", "BFGS", "CG", "L-BFGS-B", "SANN")) show(optim(c(-1.2, 1), banana, method = method))
bowl <- function(b) -sum((b - 1:3)^4) - b[1] * b[2]
optim(c(a = 0, b = 0, c = 0), bowl, method = "L-BFGS-B", upper = c(2, 1.5, Inf), control = list(fnscale = -1))[-2]
round(optimHess(c(a = 1, b = 1), banana), 2)
show(nlm(banana, c(-1.2, 1))[c("estimate", "code", "iterations")])
show(nlminb(c(-1.2, 1), banana, upper = 0.5)[1:3])
optimize(function(x) abs(x - 2) + sin(x), c(-3, 9))
show(uniroot(function(x) x^3 - 2 * x - 5, c(2, 3)))
show(uniroot(function(x) exp(x) - 2, c(0, 0.2), extendInt = "yes"))
integrate(dexp, 0, Inf)
integrate(sqrt, 0, 1)
integrate(dbeta, 0, 1, shape1 = 0.5, shape2 = 0.3)
integrate(function(x) sin(50 * x)^2, 0, 7)
integrate(function(x) 1 / x, 0, 1, stop.on.error = FALSE)
qtukey(c(0.95, 0.9, 0.95), c(4, 3, 6), c(20, 50, 200))
invisible(optim(c(0, 0), function(p) sum((p - 1)^2) + 1, control = list(trace = 1, reltol = 0.01)))

# Arguments that stand in for a part of a fit, or that reach printCoefmat through dots.
fit <- lm(mpg ~ wt + hp, mtcars); other <- lm.influence(lm(mpg ~ qsec + drat, mtcars))
for (f in list(hatvalues, rstandard, rstudent, cooks.distance, dffits, covratio)) print(f(fit, infl = other)[1:2])
dfbeta(fit, infl = other)[1, ]; dfbetas(fit, infl = other)[1, ]
for (f in list(rstudent, cooks.distance, dffits, covratio)) print(f(fit, res = resid(fit) / 2)[1:2])
cooks.distance(fit, sd = 2, hat = rep(0.1, 32))[1:2]; rstandard(fit, sd = 2)[1:2]
g <- glm(am ~ wt, binomial, mtcars); other <- influence(glm(am ~ hp, binomial, mtcars))
for (f in list(rstandard, rstudent, cooks.distance)) print(f(g, infl = other)[1:2])
cooks.distance(g, res = resid(g), hat = rep(0.1, 32))[1:2]
d <- mtcars; d$wt[2] <- NA; holes <- lm(mpg ~ wt, d, na.action = na.exclude)
rstudent(holes, infl = lm.influence(holes))[1:3]
print(summary(fit), eps.Pvalue = 0.001, dig.tst = 2)
print(summary(g), P.values = FALSE)
print(drop1(fit, test = "F"), dig.tst = 1, signif.legend = FALSE)
printCoefmat(coef(summary(fit)), P.values = FALSE)
nobs(list(residuals = 1:4), use.fallback = TRUE)
set.seed(1); head(simulate(holes, 2), 3)
whole <- terms(lm(mpg ~ scale(wt) + log(hp), mtcars))
attributes(drop.terms(whole, 2, keep.response = TRUE))[c("predvars", "dataClasses")]
attr(delete.response(terms(y ~ a + s(b), specials = "s")), "specials")$s
attr(terms(lm(mpg ~ I(wt - mean(wt)), mtcars)), "predvars")
makepredictcall(scale(1:3), quote(scale(x)))
names(poisson())
nls(dist ~ a + b * speed, cars, list(a = 1, b = 1), algorithm = "port")$convInfo$stopMessage
nls(rate ~ a * conc / (b + conc), Puromycin, list(a = 200, b = 0.1), algorithm = "port")$convInfo$stopMessage

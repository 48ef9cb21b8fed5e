library(MASS)
library(splines)
fit <- lm(Volume ~ Girth + Height, trees)
head(predict(fit, se.fit = TRUE)$se.fit, 3)
summary(fit, correlation = TRUE, symbolic.cor = TRUE)
str(logLik(fit))
formula(terms(fit)[2])
formula(lm(mpg ~ . - cyl, mtcars[1:4]))
formula(lm(mpg ~ 0 + ., mtcars[1:3]))
formula(lm(mpg ~ . + I(cyl^2) - disp, mtcars[1:3]))
influence.measures(lm(weight ~ I(height^2), women[1:5, ]))
names(attributes(model.frame(fit)))
head(get_all_vars(log(Volume) ~ I(Girth^2), trees), 2)
na.action(lm(Solar.R ~ Wind, airquality))
lm.fit(cbind(1, 1:3), c(1, 3, 2))$qr$qr
print(logtrans(fit, alpha = c(1, 5), plotit = FALSE))
lm.gls(Volume ~ Girth, trees, W = 0.4^abs(outer(1:31, 1:31, "-")), inverse = TRUE)$coefficients
ls.print(lsfit(trees[1:2], trees$Volume))
head(ls.diag(lsfit(trees[1:2], trees$Volume))$cooks, 3)
coef(lm(breaks ~ C(tension, base = 2), warpbreaks))
dummy.coef(lm(mpg ~ I(am == 1) + factor(cyl), mtcars))
contr.sdif(c("low", "mid", "high"))
splineDesign(c(0, 0, 0, 1, 3, 3, 3), c(0, 0.5, 2, 3), ord = 3)

both <- lm(cbind(Volume, Height) ~ Girth, trees)
estVar(both)
head(rstandard(both), 2)

# The stratum of the interaction lacks the main effect of V.
plots <- aov(Y ~ ordered(N) * V + Error(B/V), oats)
summary(plots, split = list("ordered(N)" = list(linear = 1)))
one_way <- aov(weight ~ feed, chickwts)
summary(one_way)[1]
se.contrast(one_way, list(feed == "casein", feed == "linseed"), data = chickwts)

fitdistr(trees$Height, "normal")
print(fitdistr(trees$Volume, "gamma"), digits = 3)
round(logLik(fitdistr(trees$Volume, "weibull")), 3)

signif(coef(nls(Volume ~ Girth^power, trees, list(power = 2), algorithm = "plinear")), 4)
bounded <- nls(Volume ~ a * Girth^b, trees, list(a = 0.1, b = 1.9), algorithm = "port", upper = c(1, 2))
signif(coef(bounded), 5)
signif(coef(nls(circumference ~ SSgompertz(age / 1000, top, b2, b3), Orange)), 3)

options(width = 60)
anova(fit)

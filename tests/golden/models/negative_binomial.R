library(MASS)
fit <- glm.nb(breaks ~ wool + tension, warpbreaks)
fit
summary(fit)
smaller <- update(fit, . ~ . - wool)
anova(smaller, fit)
AIC(fit, smaller)
round(confint(smaller), 5)
# step holds the shape fixed while it compares, and stepAIC estimates it for each model.
drop1(fit, test = "Chisq")
dropterm(fit, test = "Chisq")
stepAIC(fit, k = 5, trace = FALSE)$anova
predict(fit, data.frame(wool = "B", tension = "H"), type = "response", se.fit = TRUE)
summary(glm(breaks ~ wool, negative.binomial(3), warpbreaks))
round(c(theta.ml(warpbreaks$breaks, fitted(fit))), 4)
set.seed(4)
rnegbin(6, mu = 5, theta = 2)
sigma(fit)
sigma(glm(breaks ~ wool, quasipoisson, warpbreaks))

dose.p(glm(vs ~ mpg, binomial, mtcars), p = c(0.1, 0.5))
gamma.shape(glm(Volume ~ log(Girth), Gamma("log"), trees))

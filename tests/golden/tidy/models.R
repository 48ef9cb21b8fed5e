library(broom)
options(width = 120)

fit <- lm(mpg ~ wt + factor(cyl), mtcars)
tidy(fit, conf.int = TRUE)
glance(fit)
head(augment(fit, se_fit = TRUE), 3)
augment(fit, newdata = data.frame(wt = 2:3, cyl = 4, mpg = 25), interval = "prediction")
tidy(lm(mpg ~ wt + I(2 * wt), mtcars))
tidy(lm(cbind(mpg, hp) ~ wt, mtcars))
head(augment(lm(mpg ~ wt, mtcars, weights = 1 - am)), 4)
head(augment(lm(Ozone ~ Wind, airquality, na.action = na.exclude), airquality[1:3]), 6)

logistic <- glm(am ~ wt, binomial, mtcars)
tidy(logistic, conf.int = TRUE, exponentiate = TRUE)
glance(logistic)
head(augment(logistic, type.predict = "response"), 3)

tidy(anova(lm(mpg ~ wt, mtcars), fit))
tidy(anova(logistic))
tidy(aov(yield ~ N * P + Error(block), npk))
tidy(TukeyHSD(aov(weight ~ group, PlantGrowth)))
tidy(manova(cbind(mpg, hp) ~ wt, mtcars))

tidy(t.test(mpg ~ am, mtcars))
tidy(var.test(mpg ~ am, mtcars))
tidy(pairwise.t.test(warpbreaks$breaks, warpbreaks$tension))
augment(chisq.test(table(am = mtcars$am, vs = mtcars$vs)))

tidy(nls(mpg ~ k / wt + b, mtcars, start = list(k = 1, b = 0)))
head(augment(loess(dist ~ speed, cars, span = 0.9)), 3)
tidy(prcomp(USArrests, scale. = TRUE), "eigenvalues")
tidy(MASS::polr(Sat ~ Infl, MASS::housing, weights = Freq, Hess = TRUE))

# A method of one's own is found through either package's generic.
tidy.mine <- function(x, ...) "mine"
tidy(structure(1, class = "mine"))
identical(tidy, generics::tidy)

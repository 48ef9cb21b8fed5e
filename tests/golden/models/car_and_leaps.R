# Inflation factors, tests of types II and III, linear hypotheses and best subsets.
library(car)
library(leaps)
d <- transform(mtcars, cyl = factor(cyl), am = factor(am))
fit <- lm(mpg ~ wt + cyl * am, d)
counts <- glm(carb ~ wt + cyl + hp, poisson, d)
vif(lm(mpg ~ wt + hp + qsec, d))
vif(counts)
Anova(fit)
Anova(fit, type = 3)
for (test in c("LR", "Wald", "F")) print(Anova(counts, test.statistic = test))
linearHypothesis(fit, c("cyl6:am1 = 0", "2*cyl6 - cyl8 = -1"))
linearHypothesis(fit, "wt = 1 + 2*am1", vcov. = hccm(fit, "hc1"))
linearHypothesis(counts, c(0, 0, 1, -1, 0))
best <- regsubsets(mpg ~ ., mtcars, nbest = 2, nvmax = 4)
summary(best)
summary(best)[c("rsq", "adjr2", "cp", "bic")]
coef(best, 3)
summary(regsubsets(mpg ~ ., mtcars, method = "forward"))$outmat
summary(regsubsets(mpg ~ ., mtcars, method = "backward"))$outmat

library(MASS)
cars <- transform(mtcars, thirst = cut(mpg, c(0, 16, 20, 25, 40)), am = factor(am))
fit <- polr(thirst ~ qsec + am, cars, Hess = TRUE)
summary(fit)
anova(update(fit, . ~ . - am), fit)
drop1(fit, test = "Chisq")
new <- data.frame(qsec = c(16, 19), am = c("0", "1"), wt = c(4, 2), hp = c(200, 70))
round(predict(fit, new, type = "probs"), 4)
predict(fit, new)
round(confint(fit), 3)
for (method in c("probit", "loglog", "cloglog"))
  print(polr(Sat ~ Cont, housing, Freq, method = method)$zeta, digits = 4)
tryCatch(polr(am ~ wt, cars), error = conditionMessage)

linear <- lda(am ~ wt + hp, cars)
linear
predict(linear, new)
head(lda(cars[c("wt", "hp")], cars$cyl, CV = TRUE)$posterior, 3)
lda(cyl ~ wt + hp, cars, prior = c(0.5, 0.3, 0.2))$svd
quadratic <- qda(am ~ wt + hp, cars)
quadratic
predict(quadratic, new)
head(qda(am ~ wt + hp, cars, CV = TRUE)$posterior, 3)

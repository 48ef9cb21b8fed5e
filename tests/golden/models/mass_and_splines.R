# Robust and ridge regression, fractions, powers of the response, and spline bases.
library(MASS)
library(splines)
robust <- rlm(stack.loss ~ ., stackloss)
robust
summary(robust)
robust$w
predict(robust, stackloss[1:2, ], se.fit = TRUE)
summary(rlm(stack.loss ~ ., stackloss, psi = psi.bisquare, weights = Air.Flow))
summary(rlm(stack.loss ~ ., stackloss, scale.est = "Huber"))
coef(rlm(stack.loss ~ ., stackloss, psi = psi.hampel, a = 1))
ridge <- lm.ridge(stack.loss ~ ., stackloss, lambda = c(0, 0.5, 10))
ridge
ridge$GCV
select(ridge)
lm.ridge(mpg ~ wt + hp, mtcars, lambda = 2)
x <- fractions(matrix(c(0.5, 1 / 3, pi, -2), 2))
x
t(x) * 2
x[1, ]
fractions(c(a = 0.1, b = 0, c = sqrt(2), d = -exp(1)))
boxcox(dist ~ speed, data = cars, lambda = c(0, 0.5, 1), plotit = FALSE)
head(boxcox(lm(dist ~ speed, cars), plotit = FALSE, interp = TRUE)$y)
head(stdres(lm(dist ~ speed, cars)))
basis <- bs(c(a = 1, b = NA, c = 3, d = 4, e = 8), df = 5, intercept = TRUE)
basis
suppressWarnings(predict(basis, c(0, 2, 9)))[, ]
predict(ns(women$height, df = 4), c(50, 60, 80))
ns(1:4, intercept = TRUE)[, ]

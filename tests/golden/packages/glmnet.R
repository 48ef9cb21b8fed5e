suppressMessages(library(glmnet))
x <- as.matrix(mtcars[2:6])
y <- mtcars$qsec
fit <- glmnet(x, y, nlambda = 8)
fit
fit$npasses
coef(fit, s = c(0.5, 0.01))
coef(fit, s = 0.2, exact = TRUE, x = x, y = y)
b <- coef(fit, s = 0.5)
b@i
b@x
b[b != 0]
b[-1, , drop = FALSE]
round(b, 1)
as.matrix(b)
summary(b)
predict(fit, x[1:2, ], s = 0.1)
predict(fit, type = "nonzero", s = 0.5)
deviance(fit)
coef(glmnet(x, y, alpha = 0, weights = mtcars$carb, standardize = FALSE), s = 1)
coef(glmnet(x, y, penalty.factor = c(0, 1, 1, 2, 1), lower.limits = -0.5), s = 0.05)
coef(glmnet(x, y, type.gaussian = "naive", intercept = FALSE, exclude = 4), s = 1)

set.seed(1)
validated <- cv.glmnet(x, y, nfolds = 5)
validated
coef(validated)
predict(validated, x[1:2, ], s = "lambda.min")

logistic <- glmnet(x, factor(mtcars$am, labels = c("auto", "manual")), "binomial", alpha = 0.5)
length(logistic$lambda)
coef(logistic, s = 0.05)
predict(logistic, x[3:4, ], s = 0.05, type = "response")
predict(logistic, x[3:4, ], s = 0.05, type = "class")
cv.glmnet(x, mtcars$vs, family = "binomial", type.measure = "class", foldid = rep_len(1:5, 32))

counts <- glmnet(x, mtcars$carb, "poisson", offset = log(mtcars$gear))
length(counts$lambda)
predict(counts, x[1:2, ], s = 0.1, newoffset = c(0, 1), type = "response")

classes <- glmnet(as.matrix(iris[1:2]), iris$Species, "multinomial", lambda = c(0.2, 0.1))
round(predict(classes, as.matrix(iris[c(1, 150), 1:2]), s = 0.1, type = "response"), 3)

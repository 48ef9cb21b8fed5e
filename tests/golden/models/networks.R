library(nnet)
set.seed(1)
fit <- nnet(mpg ~ wt + qsec, mtcars, size = 2, linout = TRUE, skip = TRUE, decay = 0.1, maxit = 25)
fit
summary(fit)
round(head(coef(fit), 3), 4)
fit[c("n", "nconn", "conn", "nsunits")]
round(predict(fit, data.frame(wt = 3:4, qsec = 18)), 3)

flowers <- nnet(Species ~ ., iris, size = 2, decay = 0.1, maxit = 20)
flowers
table(predict(flowers, iris, type = "class"), iris$Species)
round(head(fitted(flowers), 2), 4)

gears <- nnet(factor(am) ~ wt + factor(cyl), mtcars, size = 1, decay = 0.05, maxit = 20)
predict(gears, mtcars[3:5, ], type = "class")

plain <- nnet(cbind(1:6, c(2, 1, 4, 3, 6, 5)), c(0, 0, 1, 0, 1, 1), weights = 6:1, size = 1, maxit = 10)
plain
round(predict(plain, c(2, 3)), 4)

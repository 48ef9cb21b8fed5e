library(leaps)
x <- as.matrix(mtcars[c("disp", "hp", "wt")])
leaps(x, mtcars$mpg, nbest = 2)
leaps(x, mtcars$mpg, nbest = 1, int = FALSE, method = "r2", names = c("a", "b", "c"))
leaps(x, mtcars$mpg, wt = mtcars$cyl, nbest = 1, method = "adjr2", strictly.compatible = FALSE)
coef(regsubsets(mpg ~ ., mtcars, method = "seqrep"), 4)

tension <- warpbreaks$tension
contrasts(tension) <- contr.sum(3)
contrasts(C(tension, base = 2))

set.seed(1)
groups <- gl(3, 114)
TukeyHSD(aov(rnorm(342) + 9 * (groups == 3) ~ groups))$groups[, "p adj"]

library(glmnet)
x <- as.matrix(mtcars[c("mpg", "wt")])
table(predict(glmnet(x, mtcars$vs == 1, "binomial", lambda = 0.01), x, type = "class"))

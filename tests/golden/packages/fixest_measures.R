library(fixest)
one <- feols(mpg ~ wt | cyl, mtcars)
fixef(one)
logLik(one)
c(AIC(one), BIC(one))
broom::glance(one)
two <- feols(mpg ~ wt + hp | gear + cyl, mtcars, weights = ~disp)
rapply(fixef(two), round, how = "unlist", digits = 3)
attr(fixef(two), "references")
AIC(one, two)
fixef(feols(mpg ~ wt | cyl^am, mtcars))[[1]]
broom::glance(feols(mpg ~ wt, mtcars))
inherits(try(fixef(feols(mpg ~ wt, mtcars)), silent = TRUE), "try-error")
fixef(feols(mpg ~ wt | cyl, transform(mtcars, cyl = factor(cyl, c(8, 4, 6)))))$cyl

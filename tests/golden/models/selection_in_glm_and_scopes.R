# Single terms and stepwise selection: generalised models, scopes, known variance, idle terms.
logistic <- glm(vs ~ wt + factor(gear) + disp, binomial, mtcars)
drop1(logistic, test = "Chisq")
add1(logistic, ~ . + hp + drat, test = "Rao")
step(logistic)$anova
drop1(glm(carb ~ wt + hp, quasipoisson, mtcars), test = "F")
drop1(glm(mpg ~ wt + hp, Gamma, mtcars), test = "Chisq")
step(lm(mpg ~ wt + I(2 * wt) + hp + drat, mtcars), ~ . + qsec + wt:hp, scale = 6)
step(lm(mpg ~ wt + hp + drat, mtcars, subset = cyl > 4), list(lower = ~ drat), test = "F")
MASS::stepAIC(lm(mpg ~ wt + drat + disp, mtcars), ~ . + qsec + hp, trace = FALSE)$anova
MASS::dropterm(lm(mpg ~ wt + hp, mtcars), test = "F", sorted = TRUE)
drop.scope(~ a * b + c, ~ c)
add.scope(~ a + b, ~ (a + b + c)^2)

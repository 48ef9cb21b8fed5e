fit <- lm(cbind(mpg, hp) ~ wt, mtcars[1:5, ])
lm.influence(fit)
influence(fit, do.coef = FALSE)$sigma
dfbeta(fit)["Datsun 710", , ]
model.frame(cbind(mpg, wt^2) ~ hp, mtcars[1:2, ])

fit <- isoreg(c(3, 1, 2, 2, 5, 4), c(1, 3, 2, 4, 6, 9))
fit
fitted(fit)
residuals(fit)
isoreg(c(1, 3, 2, 4, 4))
plot(fit)

a <- 2
b <- c(0, 1)
numericDeriv(quote(exp(a * 1:2) + b^2), c("a", "b"), central = TRUE)

mantelhaen.test(UCBAdmissions, exact = TRUE)
mantelhaen.test(UCBAdmissions[, , 2:3], exact = TRUE, alternative = "less")
typeof(prop.test(c(10, 20), c(50, 50))$parameter)
isoreg(c(1, 1, 2), c(1, 3, 4))[c("isOrd", "yf")]

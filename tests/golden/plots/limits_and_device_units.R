pdf(NULL)
boxplot(1:10, pars = list(ylim = c(0, 50)))
par("usr")
boxplot(1:10, pars = list(ylim = c(0, 50)), ylim = c(0, 20))
par("usr")

library(MASS)
eqscplot(1:3, c(1, 5, 9), tol = 0.5)
par("usr")
eqscplot(1:3, c(1, 5, 9), ratio = 2)
par("usr")

plot(1:3)
range(curve(x^2, add = NA)$x)
grconvertY(c(0, 1), "ndc", "device")
invisible(dev.off())

# A picture counts pixels, from its top.
png(tempfile(), 600, 400, res = 144)
plot(1:3)
grconvertX(c(0, 1), "ndc", "device")
grconvertY(c(0, 1), "ndc", "device")
invisible(dev.off())

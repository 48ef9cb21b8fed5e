logistic <- profile(glm(vs ~ mpg, binomial, mtcars))
class(logistic)
logistic$mpg
names(profile(glm(breaks ~ wool, quasipoisson, warpbreaks), "woolB")$woolB)
curved <- profile(nls(Volume ~ a * Girth^b, trees, list(a = 0.1, b = 2)), which = 2)
round(curved$b$tau, 3)
round(curved$b$par.vals, 3)

# lowess, kernels, running medians and interpolation, on data with ties and outliers.
set.seed(11)
x <- round(runif(60, 0, 10), 1); y <- sin(x) + rt(60, 2) / 3
for (f in c(0.1, 0.4, 2 / 3, 1.5)) print(lowess(x, y, f)$y[c(1, 7, 30, 52, 60)])
lowess(x, y, iter = 0, delta = 1)$y[c(2, 21, 59)]
lowess(c(1, 1, 1, 2, 2, 9), c(1, 2, 6, 3, 4, 5), f = 0.4)$y
for (k in c("gaussian", "epanechnikov", "rectangular", "triangular", "biweight", "cosine", "optcosine"))
  print(density(y, kernel = k, n = 5, from = -1, to = 1)$y)
density(c(y, NA, Inf), bw = 0.3, na.rm = TRUE, n = 3, cut = 0)$y
density(y, bw = 0.5, weights = x / sum(x), n = 1000)$y[c(300, 500)]
c(bw.SJ(y), bw.SJ(y, method = "dpi"), bw.ucv(faithful$waiting), bw.bcv(faithful$waiting))
density(rnorm(2000), bw = "SJ")$bw
ksmooth(x, y, "normal", 1.5, n.points = 4)
ksmooth(x, y, x.points = c(20, 3))
for (rule in c("median", "keep", "constant")) print(c(runmed(round(y[1:12], 2), 7, rule)))
u <- c(0, 1, 2.5, 3, 5, 8); v <- c(1, 1.2, 4, 4.1, 9, 9.5); at <- c(-1, 0.4, 2.7, 8, 9)
for (m in c("fmm", "natural", "monoH.FC", "hyman")) {
  s <- splinefun(u, v, m)
  print(round(c(s(at), s(at, deriv = 1), s(2.7, 2)), 6))
}
spline(u, c(v[-6], 1), method = "periodic", xout = at)$y
splinefun(u, v)(2.7, deriv = 3)
spline(1:3, c(1, 4, 9), n = 4)
density(y, n = 3, cut = 0, old.coords = TRUE)$y
approx(u, v, at, rule = 2:1)$y
approx(c(2, 1, 2, 4), 1:4, c(1.5, 3), method = "constant", f = 0.25, ties = max)$y
steps <- stepfun(1:6, c(3, 1, 4, 1, 5, 9, 2))
steps
steps(c(0, 1, 1.5, 6, NA))
stepfun(1:2, c(5, 6, 7), right = TRUE)(c(1, 1.5, 2, 3))
summary(ecdf(x))
quantile(ecdf(x), c(0.1, 0.55))
smooth.spline(cars$speed, cars$dist, spar = 0.5)
s <- smooth.spline(x, y, w = 1:60, lambda = 0.001)
c(s$df, s$cv.crit, head(fitted(s), 2), head(residuals(s), 2))
for (order in 0:2) print(predict(s, c(-1, 3.3, 12), deriv = order)$y)
smooth.spline(cars$speed, cars$dist, df = 5)
round(smooth.spline(1:200, sin(1:200 / 20) + cos(1:200 * 9), cv = TRUE)$df, 2)

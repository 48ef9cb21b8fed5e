x <- ts(c(1.5, 2, NA, 4, 5, 6), start = c(2000, 3), frequency = 4)
m <- ts(cbind(a = 1:3, b = c(1.5, NA, 3)), start = c(2000, 12), frequency = 12)
failure <- function(code) tryCatch(code, error = conditionMessage, warning = conditionMessage)
x[2:3]
m[, "b"]
m[1:2, ]
m[, 2:1]
t(m)
x + lag(x)
m + m[, 1]
1:6 - x
x > 2
-x
log(x)
cumsum(x)
rev(x)
is.na(x)
scale(x)[1:2]
failure(x + ts(1:3))
failure(x + lag(x, 20))
failure(x + 1:12)
failure(x[20] <- 1)
cbind(x, lag(x))
cbind(m, z = 1:3)
ts.intersect(now = x, before = lag(x, -1), dframe = TRUE)
rbind(x, x)
diff(m)
diff(UKgas, 4, 2)[1:3]
diffinv(x, 2, xi = 1:2)
diffinv(1:3, differences = 2, xi = c(1, 5))
window(x, c(2000, 4), c(2001, 1))
window(x, 2000, 2000.8, extend = TRUE)
window(m, end = c(2001, 3), extend = TRUE)
window(presidents, start = c(1971, 1), deltat = 1)
window(EuStockMarkets, 1998.64)
failure(window(x, 1999))
failure(window(x, 2003))
window(x, 2001, 2001.25) <- 0
x
suppressWarnings(window(x, 2002, 2002.25) <- 1:2)
x
aggregate(x, 2, mean)
aggregate(cbind(mdeaths, fdeaths))
na.omit(ts(c(NA, 1, 2, NA)))
tsp(na.contiguous(presidents))
failure(na.omit(presidents))
filter(1:5, c(1, 10, 100, 1000))
filter(1:5, 1:3, sides = 1, circular = TRUE)
filter(x, c(0.5, 0.1), "recursive", init = 1:2)
filter(m, c(0.5, 0.5))
embed(x, 7)
parts <- decompose(window(UKgas, c(1960, 2), c(1962, 4)), "multiplicative")
parts
decompose(co2)$figure
acf(ldeaths, 4, plot = FALSE)
pacf(ldeaths, 4, plot = FALSE)
acf(presidents, 2, "covariance", plot = FALSE, na.action = na.pass)
ccf(mdeaths, lag(fdeaths), 2, plot = FALSE)
acf(cbind(mdeaths, fdeaths), 2, plot = FALSE)
acf(lh, plot = FALSE)[1:2]
Box.test(lh, 3, "Ljung")

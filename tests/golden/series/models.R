ar(lh)
ar(lh)$aic[1:4]
ar(lh)$asy.var.coef
ar(lh, method = "burg")
ar(log10(lynx), FALSE, 2, demean = FALSE)
ar.ols(lh)
ar.ols(LakeHuron, order.max = 4)$aic
ar.mle(lh, FALSE, 1)
head(ar(lh)$resid)
predict(ar(lh), n.ahead = 2)
predict(ar.ols(lh), ts(c(2, 3)), n.ahead = 2, se.fit = FALSE)

fit <- arima(lh, order = c(1, 0, 1))
fit
c(AIC(fit), BIC(fit), nobs(fit))
round(confint(fit), 4)
predict(fit, n.ahead = 3)
head(resid(fit))
arima(lh, c(0, 0, 0), include.mean = FALSE)
arima(lh, c(3, 0, 0), method = "CSS")
arima(lh, c(2, 0, 0), fixed = c(NA, 0, NA), transform.pars = FALSE)
arima(presidents, c(1, 0, 0))
arima(presidents, c(2, 0, 1), seasonal = c(1, 0, 0))
arima(WWWusage, c(1, 1, 1), method = "ML")
airline <- arima(log(AirPassengers), c(0, 1, 1), seasonal = list(order = c(0, 1, 1), period = 12))
airline
lapply(predict(airline, 3), round, 4)
lake <- arima(LakeHuron, order = c(2, 0, 0), xreg = time(LakeHuron) - 1920)
lake
lapply(predict(lake, newxreg = 53:55, n.ahead = 3), round, 3)
arima(log(Seatbelts[, "drivers"]), c(1, 0, 0), c(0, 1, 1), xreg = Seatbelts[, c("PetrolPrice", "law")])

set.seed(1)
arima.sim(list(ar = c(1, -0.5)), 4)
arima.sim(list(order = c(1, 1, 1), ar = 0.5, ma = 0.4), 3, sd = 2)
arima.sim(list(ma = c(0.7, 0.2)), 3, rand.gen = function(n, ...) rt(n, 5))
arima.sim(list(ar = 0.5, ma = 0.5), 3, innov = 1:3, n.start = 2, start.innov = c(100, 10))
ARMAacf(c(1, -0.25), 1, 4)
ARMAacf(ma = 0.5)
ARMAacf(0.5, 0.3, 3, pacf = TRUE)
ARMAtoMA(0.5, 0.3, 3)
round(acf2AR(ARMAacf(c(0.6, 0.3, -0.2))), 6)

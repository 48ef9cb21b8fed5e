fit <- stl(log(UKgas), "periodic")
head(fit$time.series, 4)
fit[c("win", "deg", "jump")]
plot(fit)
stl(ts(c(1, 4, 2, 6, 3, 5, 4, 9, 4), frequency = 2), 7)
round(stl(log(AirPassengers), 13, s.degree = 1, t.window = 35)$time.series[c(1, 70, 144), ], 5)
round(stl(window(nottem, end = c(1939, 11)), 7, robust = TRUE)$time.series[c(1, 100), ], 3)

smoothed <- HoltWinters(log(UKgas))
smoothed
predict(smoothed, 6, prediction.interval = TRUE)
head(residuals(smoothed), 4)
plot(smoothed, predict(smoothed, 4))
HoltWinters(uspop, gamma = FALSE)
HoltWinters(Nile, beta = FALSE, gamma = FALSE)
HoltWinters(UKgas, 0.3, FALSE, 0.5)
airline <- HoltWinters(AirPassengers, 0.3, 0.05, 0.8, seasonal = "multiplicative")
predict(airline, 15)[c(1, 2, 13, 15), ]

str(spectrum(lh, plot = FALSE))
smooth <- spec.pgram(ldeaths, c(3, 5), pad = 0.5)
smooth[c("df", "bandwidth", "n.used", "kernel")]
head(smooth$spec)
head(spec.pgram(lh, kernel("daniell", 2), taper = 0, detrend = FALSE, log = "no")$spec)
str(spec.ar(lh))

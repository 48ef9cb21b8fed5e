cars[1:2, 1, ]
cars[1:2, 1, FALSE]
days <- as.Date("2024-01-01") + c(0, 7, 21)
diff(days)
diff(days, units = "weeks")
diff(as.POSIXct(days), units = "hours")
pchisq(0, df = 0, ncp = c(0.5, 1))
library(ggplot2)
head(mpg[1:3], 2)
several <- ar(cbind(a = lh, b = rev(lh)), FALSE, 2, "ols", demean = FALSE)
several
several$ar[2, , ]
several$resid[3, ]

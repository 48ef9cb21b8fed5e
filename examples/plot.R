# A straight line with its confidence band, and the residuals that it leaves. Writes plot.png.
fit <- lm(dist ~ speed, data = cars)
speeds <- data.frame(speed = seq(4, 25, length.out = 50))
band <- predict(fit, speeds, interval = "confidence")
blue <- "#0072B2"

png("plot.png", width = 10, height = 4.2, units = "in", res = 130)
layout(matrix(1:2, 1), widths = c(3, 2))
par(mar = c(4.2, 4.2, 2.5, 1), las = 1)

plot(dist ~ speed, data = cars, pch = 19, main = "Stopping distances of cars",
     xlab = "Speed (mph)", ylab = "Distance (ft)")
polygon(c(speeds$speed, rev(speeds$speed)), c(band[, "lwr"], rev(band[, "upr"])),
        col = adjustcolor(blue, 0.2), border = NA)
lines(speeds$speed, band[, "fit"], col = blue, lwd = 2)
legend("topleft", legend = bquote(hat(beta)[1] == .(round(coef(fit)[[2]], 2))),
       col = blue, lwd = 2, bty = "n")

hist(resid(fit), freq = FALSE, border = "white", main = "Residuals", xlab = "Feet", ylab = "")
curve(dnorm(x, sd = sd(resid(fit))), add = TRUE, col = blue, lwd = 2)
invisible(dev.off())

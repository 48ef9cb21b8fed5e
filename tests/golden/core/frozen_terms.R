# A term keeps what it learned from the data, wherever its data stand among its arguments.
d <- data.frame(x = c(1, 2, 4, 7, 11), y = c(2, 1, 5, 6, 12))
new <- data.frame(x = c(3, 20))
predict(lm(y ~ scale(x, scale = FALSE), d), new)
predict(lm(y ~ scale(scale = FALSE, x = x), d), new)

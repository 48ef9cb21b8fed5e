set.seed(1)
x <- rnorm(20)
y <- rnorm(20)
a <- acf(x, plot = FALSE)
a
a[1:2]
dim(a$acf)
pacf(x, 4, plot = FALSE)
acf(x, 3, "covariance", plot = FALSE)
ccf(x, y, 2, plot = FALSE)
acf(c(x, NA, y), 3, na.action = na.pass, plot = FALSE)
Box.test(x, 2)
Box.test(x, 5, "Ljung", fitdf = 1)

# Several keys are compared as they print.
merge(data.frame(k = seq(0.1, 0.4, 0.1), j = 1, a = 1:4), data.frame(k = 0.3, j = 1, b = 2), all = TRUE)
# Groups are recycled.
ave(1:6, c(1, 2))
ave(c(1, NA, 3, 4), c(1, 1, 2, 2), na.rm = TRUE)
stack(list(a = c(x = 1), b = c(y = 2)))
addmargins(table(1:2, 1:2), FUN = function(x) max(x), quiet = TRUE)
tabulate(factor(c("a", "b"), levels = c("a", "b", "c")))
inverse.rle(rle(c(a = 1, b = 1)))
tail(1:10, 2.5)
tail(1:10, -2.5)
head(1:10, 2.5)
mean(c(1e308, 1e308, NA), na.rm = TRUE)
within(data.frame(a = 1:2, b = 3:4, c = 5:6), { b[1] <- 0L; rm(a); d <- c })

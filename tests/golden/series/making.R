x <- ts(c(1.5, 2, NA, 4, 5, 6), start = c(2000, 3), frequency = 4)
m <- ts(cbind(a = 1:3, b = c(1.5, NA, 3)), start = c(2000, 12), frequency = 12)
x
m
ts(1:3, start = c(2000, 3), frequency = 12)
ts(1:3, end = c(2001, 1), frequency = 12)
ts(1:9, start = c(2, 3), frequency = 7)
print(ts(1:9, start = c(2, 3), frequency = 7), calendar = TRUE)
print(x, calendar = FALSE)
print(x / 7, digits = 2)
ts(1:3, start = 2000.1, frequency = 12)
ts(1:3, start = 1790, deltat = 10)
ts(1:2, start = 1, end = 5)
ts(matrix(1:4, 2), frequency = 7)
ts(matrix(1:4, 2), frequency = 4, names = c("p", "q"))
ts(data.frame(a = 1:2))
ts(letters[1:5], frequency = 4)
class(m)
c(is.ts(x), is.mts(x), is.mts(m), is.ts(1:3))
list(start(x), end(m), end(uspop), frequency(x), deltat(x), tsp(m))
time(x)
cycle(m)
lag(x, -1)
as.ts(c(3, 1))
tsp(x) <- NULL
x
str(m)
str(Nile)
str(list(gas = UKgas))
summary(m)
head(AirPassengers, 14)
tail(EuStockMarkets, 3)
as.data.frame(m)
data.frame(year = time(uspop), people = uspop)[1:2, ]
tapply(nottem, cycle(nottem), mean)[1:3]
table(floor(time(co2)))[1:4]
fit <- lm(Nile ~ time(Nile))
coef(fit)
head(resid(fit))
str(model.frame(fit)[[1]])
lowess(airmiles)$x[1:2]

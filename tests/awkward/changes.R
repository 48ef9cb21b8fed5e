# What is done to an argument that was right, or to one part of it, one to a line.
NULL
x[0]
x[1]
x[-1]
head(x, 2)
head(x, 0)
c(x, x)
rbind(x, x)
cbind(x, x)
rev(x)
t(x)
c(unclass(x))
unname(x)
as.list(x)
as.character(x)
x * 0
-x
x + 100L
x * 1e300
x * 1e-300
replace(x, 1, NA)
replace(x, 2, Inf)
replace(x, TRUE, NA)
"a"

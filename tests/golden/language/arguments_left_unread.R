# An argument that cannot matter on the path taken is no error.
sd(1:3, na.rm = TRUE)
range(c(1, NA, Inf), finite = TRUE, na.rm = TRUE)
ifelse(TRUE, 1, stop("never"))
cut(1:2, 0:2, labels = FALSE, dig.lab = 5, ordered_result = TRUE)
format(1234, big.interval = 2)
getOption("digits", 3)
attr(c(a = 1), "names", exact = TRUE)
gsub("a", "b", "banana", useBytes = TRUE)
ls(new.env(hash = TRUE, size = 10))
chisq.test(c(18, 31, 27), correct = FALSE, B = 10)$p.value
merge(data.frame(a = 1), data.frame(b = 2), all = TRUE, sort = FALSE)
tapply(1:2, c("a", "b"), default = 0, simplify = FALSE)
mad(numeric(), constant = 2)

# What R passes on through the dots takes effect.
print(as.roman(1:3), quote = TRUE)
print(as.hexmode(c(10, 255)), quote = FALSE)
print(density(cars$dist), digits = 2)
library(MASS)
print(rlm(dist ~ speed, cars), digits = 3)

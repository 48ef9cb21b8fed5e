for (level in 1:2) {
  uniroot(function(x) x - 12, c(10, 11), extendInt = "yes", trace = level)
  uniroot(function(x) x - 12, c(13, 14), extendInt = "upX", trace = level)
}
scaled <- cmdscale(dist(cbind(c(1, 2, 4, 7), c(3, 1, 5, 0)), "manhattan"), add = TRUE)
scaled$ac
abs(scaled$points)
dlnorm(1) == dnorm(0)
names(attributes(poly(1:4, c(1, 4:6), degree = 2)))
str(all.equal(1, 2, giveErr = TRUE))

z <- matrix(c(1i, 2, NA, 3 + 4i), 2)
colSums(z)
rowMeans(z, na.rm = TRUE)
diag(c(1i, 2))

for (width in 79:80) print(attenu$station[1], width = width)
found <- gregexec("([a-z])([0-9]+)", c("a1 b22", "-"))
found
regmatches(c("a1 b22", "-"), found)
x <- 1:4
mostattributes(x) <- list(dim = c(2, 2), dimnames = list(1:3, NULL))
x

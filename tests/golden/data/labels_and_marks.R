# Counting and factors of a two-way table.
counts <- table(mtcars$am, mtcars$cyl)
table(counts)
factor(counts)
one <- table(kind = c("a", "b", "a"))
names(one) <- c("first", "second")
one
dput(counts)
dput(tapply(mtcars$mpg, mtcars$am, max))
dput(structure(1, `odd name` = 2))
deparse(quantile(1:5))
t(summary(cars$dist))
summary(list(a = 1:10, b = "x"))
print.default(factor(1:2))
format(scale(1:3))
formatC(c("a", "bbb"))
strwrap("The quick brown fox jumps over the lazy dog", 20, prefix = ">>> ", initial = "")

# AsIs numbers are spelled one by one.
frame <- head(model.frame(dist ~ I(speed / 3), cars))
frame
str(frame[[2]])
format(I(list(1:20, "a")))

# Rows from lists and vectors.
d <- data.frame(f = factor(c("a", "b")), x = 1:2)
suppressWarnings(rbind(d, list("z", 3), data.frame(f = "y", x = 4), list("y", 5)))
rbind(cars[1:2, ], total = c(8, 12))
rbind(mtcars[1:2, 1:2], total = c(42, 12))
rbind(data.frame(), c(1, 2), c(3, 4))
unique(as.difftime(c(1, 1), units = "days"))
all.equal(factor(c("a", NA)), factor(c(NA, "a")))
freeny[1:2, 1]
as.character.factor(d$f)
as.list.data.frame(d)
within.list(list(a = 1), b <- 2)
d$total <- tapply(d$x, d$f, sum)
str(d)
str(rapply(list(1L, 2, diag(2)), function(x) "hit", "numeric", how = "list"))

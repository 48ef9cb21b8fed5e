# Deleting from a list column must not leave it shorter than its frame.
d <- data.frame(a = 1:3)
d$l <- list(1, 2, 3)
inherits(try(d$l[2] <- NULL, silent = TRUE), "try-error")
lengths(d)

# A replacement function that is named with its package is that package's.
`names<-` <- function(x, value) stop("not this one")
x <- 1:2
base::names(x) <- c("a", "b")
base::names(x)[2] <- "c"
x
rm(`names<-`)

1:2.9999999
1:2.999999
as.numeric(c("+0x1A", "-0x1A"))
length(unique(lapply(1:3000, function(i) list(i %% 1000, list("a")))))
unique(list(list(0, NA), list(-0, NA), list(0L, NA)))[[2]][[1]]

# Code that was built keeps its meaning when it is written out.
built <- call("+", call("*", 3, quote(!TRUE)), 2)
c(eval(built), eval(parse(text = deparse(built))))
quote(a^-b * 2 + -c - d)

# A saved seed stays as it was while draws go on.
set.seed(1)
first <- runif(1)
saved <- .Random.seed
second <- runif(2)
c(saved[2], .Random.seed[2])
.Random.seed <- saved
identical(second, runif(2))
c(a = 1i, b = 2 + 1i)
intToUtf8(c("33", "123"))

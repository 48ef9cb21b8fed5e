size <- 1:3
half <- function(x, by = 2) x / by
parts <- list(a = 1, b = list(c = 2))
ls.str()
ls.str(pattern = "^s")
lsf.str()
find("size")
find("size", mode = "function")
dump(c("size", "half", "parts"), "")
traceback()
attach(women)
library(splines)
search()[1:4]
detach()
search()[1:3]
mean(height)
print(.packages())

# A factor's codes and a date's number stay hidden wherever R uses labels or refuses.
f <- factor(c(10, 20, 40, 20))
d <- as.Date("2024-01-01") + c(0, 0, 1, 5)
x <- c(1, 5, 2, 7)
refused <- function(code) inherits(try(code, silent = TRUE), "try-error")

frame <- data.frame(a = c("x", "y"), b = c(1, 2))
frame[1, ] <- f[3]
frame
frame[] <- f[1]
str(frame)
prettyNum(f)
suppressWarnings(weighted.mean(f, x))
c(refused(print(diff(f))), refused(rowsum(d, f)))
sort(f, index.return = TRUE)

rowsum(x, d)
setNames(x, d)
names(frame) <- d[3:4]
frame
mad(d)
suppressWarnings(chisq.test(d, f)$observed)
pairwise.t.test(x, d)$p.value
t.test(x ~ d[c(1, 1, 3, 3)])$estimate

for (breaks in list(c(0, 5, Inf), c(-Inf, 5, Inf), c(-Inf, 0, 5), c(-1, 1000, Inf))) {
  print(levels(cut(1, breaks)))
  print(levels(cut(1, breaks, right = FALSE, include.lowest = TRUE)))
}

flat <- ftable(Titanic)
head(flat, 3)
tail(flat, 2)
head(flat, c(3, 2))

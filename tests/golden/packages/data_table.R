library(data.table)
d <- data.table(g = c("b", "a", NA, "b"), x = c(1.5, NA, 3, 10), n = 1:4, f = factor(c("u", NA, "v", "u")))
d
str(d)
d[0]
as.data.table(iris)
as.data.table(mtcars, keep.rownames = "car")[1:20, 1:2]
as.data.table(table(a = c(1, 2, 2), b = c("x", "y", "x")))
data.table(a = list(1, 2:9, "a"))

# Rows and columns
d[x > 2]
d[order(g, -n), n]
d[.N, !c("g", "x")]
d[!2, g:n]
wanted <- c("x", "n")
d[1, ..wanted]
d[, .(n, n + 1)]
head(d, 2)
subset(d, n > 3)

# Groups
d[, .(sum(n), x[1], .N, m = 2), g]
d[, .N, keyby = .(g, high = n > 2)]
d[, lapply(.SD, max), by = "g", .SDcols = wanted]
d[, range(n), by = .(odd = n %% 2)]
d[n > 9, .N, g]
as.data.table(mtcars)[, as.list(coef(lm(mpg ~ wt, .SD))), keyby = am]

# A change in place reaches every name of the table, and no copy.
other <- d
kept <- copy(d)
held <- list(d)
widen <- function(table) {
  table[, z := n * 2]
  invisible()
}
widen(d)
c(ncol(d), ncol(other), ncol(held[[1]]), ncol(kept))
d[n > 2, w := "high"]
d[, mean := mean(n), by = g]
d[n > 3, f := "new"]
d[, `:=`(z = NULL, before = shift(n, fill = 0))]
d[, (wanted) := lapply(.SD, function(v) v * 2), .SDcols = wanted]
print(d)
setnames(d, "g", "group")
setorder(d, -group, x)
d[, 1:3]
setkey(d, n)
d[n > 2, 1:3]
d[c(3, 1), 1:3]

# Several tables
e <- data.table(g = c("b", "a", "z"), v = 1:3)
merge(e, kept[, 1:2], all = TRUE)
rbind(e, list("y", 4L))
rbindlist(list(a = list(x = 1), b = list(y = "k")), fill = TRUE, idcol = "id")
CJ(a = 2:1, b = c("x", "y"))
long <- melt(data.table(id = 2:1, a = 1:2, b = 3:4), id = "id")
dcast(long, id ~ variable)
long[, c(1, 3)] * 2

# Files
fread("a b,,d,e\n1,x,2020-01-02,1.5\n2, ,2020-01-03,\nNA,NA,,3")
fread("1 2\n3 4")
fread("a;b\n1,5;2")
fread("name,x\nJo Ann Lee,1\nA B C,2", data.table = FALSE)
fread("x y\nr1 1 2\nr2 3 4", select = 2:3)
fwrite(data.table(a = c("x,y", "", NA, "q\""), b = c(1e6, 1 / 3, NA, 2)))
visits <- data.table(id = c(1, 1, 2), visit = c("a", "b", "a"), day = as.Date("2020-01-01") + 0:2)
dcast(visits, id ~ visit, value.var = "day")

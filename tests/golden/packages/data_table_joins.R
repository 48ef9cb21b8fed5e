library(data.table)
d <- data.table(g = c("b", "a", NA, "b"), x = 1:4, y = c(1.5, 2, 3, 4))
e <- data.table(g = c("a", "z", "b"), x = 11:13, w = 7:9)
d[e, on = "g"]
d[e, on = .(g), nomatch = NULL]
d[!e, on = "g"]
d[e, .(g, x, i.x, x.g, i.g, w), on = "g"]
d[e, .N, on = "g"]
d[e, .SD, on = "g"]
d[e, 2:3, on = "g"]
d[e, !"y", on = "g"]
d[e, sum(y), on = "g", by = g]
d[e, on = "g", which = TRUE]
d[e, on = "g", mult = "last"]
d[e, on = c(x = "w")]
d[e, on = .(x == w), nomatch = 0]
d[e, on = "x==w", nomatch = 0]
d[.("b", 5:4), on = "g"]
d[.(c(1, 7)), on = "x"]
d[.(1.5), on = "x"]
d[.(x = 1, g = "b"), on = .(g, x)]
copy(d)[e, on = "g", w := i.w][]
copy(e)[d, on = "g", y := y][]

keyed <- setkey(copy(d), g)
keyed["b"]
keyed[c("b", "a")]
keyed[J("z")]
keyed[!"b"]
keyed[.("b"), sum(y)]
keyed[setkey(e[, .(w, g)], g)]

f <- data.table(g = factor(c("b", "a"), c("b", "a")), v = 1:2)
f[e, on = "g"]
e[f, on = "g"]
merge(f, e, all = TRUE)
merge(d, e)
merge(d, e, by = "g", all = TRUE, sort = FALSE)

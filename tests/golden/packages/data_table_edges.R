library(data.table)
fresh <- function() {
  data.table(g = c("b", "a", NA, "b", "B"), x = c(1L, NA, 3L, 4L, 4L), y = c(1.5, 2, 3, 4, 0))
}
d <- fresh()

# Queries
d[, print(x), by = g]
d[, .(.GRP, .NGRP, own = .BY$g), keyby = g]
d[x > 9, .(mean(y), .N)]
d[, .N, by = .(x %% 2, x > 3)]
d[, 1, by = g]
d[x > 3, .I]
d[1:2, lapply(.SD, scale), .SDcols = patterns("^y")]
d[, .(table(g))]
d[-2, cov(cbind(x, y)), by = .(big = y > 2)]
d[order(g, decreasing = TRUE), g]

# Functions that are told the columns to go by
unique(d, by = "g", fromLast = TRUE)
duplicated(d, by = "x")
uniqueN(d, by = "g")
na.omit(d, cols = "x")
split(d[1:4], by = "g", keep.by = FALSE)
sapply(split(data.table(f = factor(c("b", "a"), c("a", "c", "b"))), by = "f"), nrow)
between(c("a", "B", "c", NA), "A", "b")
uniqueN(matrix(c(1, 1, 2, 2), 2))
between(d$x, NA, 3)
as.data.table(c(a = 1, b = 2), keep.rownames = TRUE)

# A part of a column takes the column's type.
fresh()[1, y := "5"]$y
fresh()[5:1, x := y * 2]$x
fresh()[, f := factor(g)][1, f := 1L]$f
fresh()[, z := if (.N > 1) 1, by = g]$z
fresh()[, id := .GRP, keyby = g][]
d[x > 3, "y"] <- -1
d[2] <- NA
d[y < 0]$x <- 0L
d[is.na(d)] <- 9
d
d[, f := factor(g)]
d[1, "f"] <- "new"
d$f

# Keys
d <- setkey(fresh(), g)
key(d[, .(x, g)])
key(setnames(d, "g", "h"))
key(d[, h := paste0(h, "")])

# Shapes
dcast(fresh(), x ~ g, sum, value.var = "y")
melt(fresh()[1], id.vars = c("g", "x"), variable.factor = FALSE)

# Files
fread('a,b\n1,he said "hi" ok\n2,"so "did" I"\n3,"no" more\n4,"x,y"')
fread("id,2019,2020\n1,1,2\n2,3,4")
fread("A title\na,b\n1,2\n3,4")
fread("a\n1\n\n3\n")
fread("a,b\n1,2\n\n3,4", fill = TRUE)
fread("a,b\n1,2", nrows = 0)
fread("a,b,c\n1,2020-01-01,2020-01-01T10:00:00Z", colClasses = list(character = "a"))
fwrite(data.table(t = as.POSIXct("2020-01-01 10:00", tz = "UTC"), a = c("x", NA)), na = "NA")
fread("a,b,c\n1,#N/A,#N/A\n2,#DIV/0!,x\n3,2.5,y")
fread("a,b,\n1,2,\n2,3,")
long <- data.table(g = c("a", "b", "a"), h = c("u", "u", "v"), f = factor(c("q", "p", "q")))
dcast(long, ... ~ h, value.var = "f")
fresh()[, sum(y), by = NULL]

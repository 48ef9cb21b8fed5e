# Each loop runs long enough to be done on plain doubles, and then meets something that cannot be.
k <- 1L
suppressWarnings(for (i in 1:40) k <- k * 2L)
k
n <- 0L; z <- 0L
for (i in 1:20) { n <- n + (i > 10) + TRUE; z <- -(z * -1L); r <- 1 / z; q <- (-i) %/% 3L + i %% -4L }
str(list(n, z, r, q, i))
for (i in 20:0) m <- 7L %% i
m

x <- numeric(20); y <- x
for (i in 1:30) { x[i] <- i; if (i == 15) y <- x }
sum(x); y
counts <- integer(20); flags <- logical(20)
for (i in 1:20) { counts[i] <- if (i < 15) i else i / 2; flags[[i]] <- if (i < 18) i > 3 else 2L }
counts; flags
named <- setNames(1:20 / 2, letters[1:20]); s <- 0
for (i in 1:20) { s <- s + named[[i]]; last <- named[i]; named[i] <- 0 }
s; last

gaps <- c(1:12, NA, 14L); s <- 0L; seen <- 0
for (v in gaps) { s <- s + v; seen <- seen + 1 }
s; seen
for (i in 1:14) picked <- gaps[i > 0]
length(picked)
tryCatch(for (i in 1:14) if (gaps[i] > 0 && i > 0) s <- i, error = conditionMessage); s
for (i in 1:20) beyond <- gaps[i]
beyond

M <- matrix(0, 6, 7)
for (i in 1:6) for (j in i:7) { if (j == 6) next; if (i + j > 10) break; M[i, j] <- i * j - abs(i - j) }
M
tryCatch(for (j in 1:30) M[2, j] <- 1, error = conditionMessage); j
for (i in 1:10) for (j in numeric(0)) i
j
for (i in 1:10) { span <- 1:i; total <- length(span) + span[i] }
span; total

scale <- 2; table <- c(5, 6, 7)
f <- function(n, step = 1) {
  s <- 0; i <- 0
  while (i < n) { i <- i + step; own <- table; own[1] <- i; s <- s + scale * table[1] + own[1] }
  list(s, missing(step), substitute(n), table)
}
str(f(10 + 10))
i <- 20
repeat { i <- i - 1; root <- sqrt(i); if (!(i > -1) || FALSE) break }
c(i, root, floor(i / 3), exp(log(2)))

# A subscript that is read early, because a later one has a branch, follows its variable.
grid <- matrix(1:40, 20)
down <- function() { s <- 0; for (i in 1:20) s <- s + grid[i, if (i > 3) 1 else 2]; s }
down()
wipe <- function(m) { k <- 1; while (k < 20) { k <- k + 1; m[k, {1}] <- 0L }; sum(m) }
wipe(grid)

# An argument that is assigned the value that it had is no longer a promise.
defaulted <- function(n = 2) { for (i in 1:10) if (i > 8) n <- 2 else n; missing(n) }
defaulted()
written <- function(n, last) { for (i in 1:10) if (i > last) n <- 3 else n; substitute(n) }
three <- 3
written(three, 8)
written(three, 10)

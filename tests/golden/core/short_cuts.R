# Cases that take a quicker way than the general one, and must give the same.
kind <- function(k) switch(k, a = , b = "early", c = invisible("quiet"), "other")
for (k in c("a", "b", "c", "z", NA)) print(kind(k))
kind("c")
pick <- function(i) switch(i, "one", "two")
pick(2); is.null(pick(3)); pick(3)
for (k in c("go", "skip", "go", "stop", "go")) switch(k, skip = next, stop = break, cat(k, "\n"))
tryCatch(switch(1:2, 1), error = conditionMessage)
tryCatch(switch(factor("b"), a = 1, b = 2), warning = function(w) "warned")
do.call(switch, list("b", a = 1, b = 2))

seen <- list()
for (word in c("x", "y", "z")) seen[[length(seen) + 1]] <- word
unlist(seen)

x <- 1:40; kept <- NULL
for (i in 1:3) { kept <- x; x <- c(x, i, TRUE) }
c(length(kept), length(x)); tail(x, 3)
for (i in 1:2) x <- c(x, 0.5)
for (i in 1:2) x <- c(x, { x <- 0; 7 })
length(x)
for (i in 1:2) x <- append(x, c(last = i))
tail(x, 3)
words <- rep("a", 40); items <- as.list(1:40)
for (i in 1:2) { words <- c(words, TRUE, 1.5); items <- c(items, list(i:2), "s") }
tail(words, 2); str(tail(items, 4))

f <- factor(c("a", "b", "a")); copy <- f
f[1] <- "b"; f[2] <- copy[3]; f[5] <- "a"
f; copy

set.seed(1)
X <- matrix(runif(160), 80); w <- runif(80); W <- diag(w)
t(X) %*% W %*% X
all.equal(W %*% W, diag(w^2)); all.equal(c(w %*% W), w^2)
W[1, 2] <- 1
(W %*% X)[1, ]
X[3] <- NA
sum(is.na(diag(w) %*% X))

M <- matrix(1:12, 3)
M[2, ] <- M[1, ] * 2L; M[, 4] <- 0L; M[c(1, 3), 2:3] <- c(7L, 8L)
M; M[c(2, NA), 1]; M[0, 1]
sort(c("b", "A", "a_b", "a b", "B", "ab", "é", "E", "a1", "aB", "Ab", "", "z", "-1"))
pt(c(-2, -0.3, 0.4, 3), 7.5, ncp = c(-1, 0.5, 2, 4))
print(c(1.1, -2.3, 0, NA, Inf, 1e-200, 7e100)^3, digits = 17); (-1.7)^5; 2L^10L
match(c(3L, NA, -5L, 9L, 1L, .Machine$integer.max), c(1L, 3L, 3L, NA, 2L, 7L))
residual <- resid(lm(rnorm(1500) ~ 1)); tail(names(residual[c(2:1400, 1501)]), 2)

book <- list()
for (i in 1:300) book[[paste0("k", i %% 200)]] <- i
copy <- book; book$extra <- 0; book[["k7"]] <- NULL; names(book)[1] <- "k150"; book[["k7"]] <- -7
copy[[201]] <- 1; copy[c("k3", "new", "")] <- 2:4
c(length(book), book[["k150"]], book[["k7"]], book[["k8"]], is.null(book[["k1"]]))
c(length(copy), copy[["new"]], copy[["k7"]], is.null(copy[["extra"]]), is.null(copy[[""]]))

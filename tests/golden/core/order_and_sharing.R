# Arguments are evaluated in the order in which the code reaches them.
say <- function(label, value) { cat(label, ""); value }
(function(m, i, j) m[i, j + 0])(say("m", diag(2)), say("i", 1), say("j", 2))
(function(x, i, v) { x[i] <- v; x })(say("x", 1:2), say("i", 1), say("v", 2L))
(function(x, i) { x[i + 1] <- 0L; x })(say("x", 1:2), say("i", 1))
set.seed(1)
(function(x) { x[runif(4) < 0.5] <- NA; x })(rnorm(4))

# An assignment's value is its right side, as that was before the change.
(function() { x <- c(1, 2); y <- x[3:4] <- x; y })()

# An argument that is evaluated as the result decides whether the result shows.
pass <- function(x) x
pass(invisible(1))
(function(x) (x))(invisible(2))
(function(x) { x; x })(invisible(3))

# An empty loop leaves its variable NULL.
i <- 5
for (i in integer()) 1
i

# Code sees a built-in that it rebinds.
(function() { assign("abs", function(x) 0); abs(-4) })()
first <- function(x) { x[1] <- 5; x }
first(1:2)
`[<-` <- function(x, i, value) "mine"
first(1:2)
rm(`[<-`)

# Changes in place are seen by no other variable.
x <- c(a = 1, b = 2)
y <- x
old <- names(x)
names(x)[2] <- "z"
names(x)[1] <- NA
list(x, y, old)
e <- new.env()
e$v <- y
e[["v"]][1] <- 9
c(e$v, y)

# Blank names match nothing, not even one another.
y[c("", "", NA, NA, "c", "c")] <- 3:8
y

kind <- function(x) UseMethod("kind")
kind.if <- function(x) "if"
kind.call <- function(x) "call"
c(kind(quote(if (a) b)), kind(quote(a + b)))

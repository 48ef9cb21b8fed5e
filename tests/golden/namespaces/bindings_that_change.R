count <- 0
makeActiveBinding("tick", function(v) if (missing(v)) count <<- count + 1 else count <<- v, environment())
c(tick, tick); tick <- 10; tick
s <- tick + 1
s; bindingIsActive("tick", environment()); get("tick"); assign("tick", 0); tick
e <- new.env(); store <- 1:3
makeActiveBinding("x", function(v) if (missing(v)) store else store <<- rev(v), e)
e$x[1] <- 9L; store; e[["x"]] <- 4:5; e$x; mget("x", e); with(e, x[2] <- 0L); store
f <- function() { x <- 1; lockBinding("x", environment()); tryCatch(x <- 2, error = conditionMessage) }
f()
g <- function() { out <- NULL; for (i in 1:10) { out <- c(out, i * 2); if (i == 7) `*` <- function(a, b) -a }; out }
g()
h <- function(abs) abs(-2)
c(h(5), h(function(x) 0), h(sqrt2 <- 3))
d <- data.frame(length = 1:3, exp = 4:6)
with(d, { s <- 0; for (i in 1:length(length)) s <- s + exp(exp[i]); s })
k <- function() { t <- function(x) 2 * x; diag(2) %*% t(diag(2)) }
k()
(function() { `[<-` <- function(x, i, value) "mine"; x <- 1:3; x[2] <- 0L; x })()
`[.lazy` <- function(x, i, j, ...) c(deparse(substitute(i)), deparse(substitute(j)))
`[<-.lazy` <- function(x, i, value) structure(list(deparse(substitute(i))), class = "lazy")
z <- structure(list(), class = "lazy")
z[absent, u + 1]; z[a > 1, b, drop = FALSE]; (function(p) z[p, ])()
z[w < 2] <- 1; z[[1]]; box <- list(z = z); box$z[q == 1] <- 2; box$z[[1]]
bare <- new.env(parent = emptyenv())
tryCatch(eval(quote(1 + 1), bare), error = conditionMessage)
assign("+", `-`, bare); eval(quote(5 + 1), bare)

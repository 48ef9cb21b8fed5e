# Closures, loops, replacement, dispatch and conditions, through the compiler.
x <- c(a=1.5,b=2); x[3] <- 4; x
f <- function(n) if (n < 2) n else f(n-1) + f(n-2)
f(15)
s <- 0; for (i in 1:10) { if (i == 3) next; s <- s + i * 0.5 }; s
m <- 1:6; dim(m) <- c(2,3); m[2,] <- c(10L, NA, 1L); m; m %*% c(1,2,3)
l <- list(a=1, b=list(c="x", 2)); l$b$c[2] <- "y"; names(l)[1] <- "A"; l
tryCatch(stop("boo"), error=function(e) conditionMessage(e), finally=print("fin"))
tryCatch(1:3+1:2, warning=function(e) e)
g <- function(x, ...) UseMethod("g"); g.default <- function(x, ...) list(...); g.a <- function(x, ...) NextMethod()
g(structure(1, class="a"), k=2)
function(n) if (n < 2) n else f(n-1)
y ~ x + log(z)
r"(a\b)"; 'it\'s'
if (TRUE) {
  1
} else 2
(function(x, y = x * 2) { on.exit(print("bye")); switch(x, 5, return(y)); 0 })(2)
c(1e5, 1e-3); 1e5; 123456.789; c(0.00001234, NA)
for (i in 1:3) tryCatch({ if (i == 2) next; print(i) })
r <- function() r(); tryCatch(r(), error=function(e) "deep")
withVisible(x <- 1)$visible
x <- c(1,
   2) |> identity()
unlist(list(a = 1, b = list(c = 2, d = 3:4), e = c(5, 6), 7))

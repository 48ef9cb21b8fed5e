# Numbers passed without promises must behave exactly as promises do.
fib <- function(n) if (n < 2) n else fib(n - 1) + fib(n - 2)
c(fib(10), fib(10L))
label <- function(x) { x + 1; deparse(substitute(x)) }
count <- function(x) { x + 1; nargs() }
late <- function(x) { bump(); x }
early <- function(x) { y <- x + 0; bump(); y }
keep <- function(x) function() x
shown <- function(x) { x + 1; sys.call() }
run <- function() {
  k <- 1
  bump <<- function() k <<- k + 10
  for (round in 1:2) {
    print(label(k - 1)); print(count(k)); print(late(k + 1)); print(early(k + 1))
    later <- keep(k * 2); k <- 0; print(later()); print(shown(k + 1))
  }
}
run()
overflow <- function(n) n + 1L
(function(big) suppressWarnings(overflow(big + 1L)))(.Machine$integer.max)
first <- function(a, b) a + b * 2
first({ cat("a\n"); 1 }, { cat("b\n"); 2 })
(function(x) tryCatch(if (x > 1) "big" else "small", error = conditionMessage))(NA_real_)
(function(x) if (x > 1) "big" else "small")(c(two = 2))
(function() { s <- 0L; for (i in 3:1) s <- s + i * 2L; i <- 1.5; while (i < 4) i <- i + 1L; c(s, i) })()
peek <- function() deparse(substitute(x, parent.frame()))
spied <- function(x) { x + 1; peek() }
(function(k) for (round in 1:2) print(spied(k + 1)))(1)

refused <- function(code) tryCatch({ code; "allowed" }, error = conditionMessage)
e <- new.env()
e$a <- 1:2
e$b <- 0
lockBinding("a", e)
c(bindingIsLocked("a", e), bindingIsLocked("b", e), environmentIsLocked(e))
refused(e$a <- 5)
refused(e[["a"]] <- 5)
refused(e$a[1] <- 5L)
refused(assign("a", 5, e))
refused(local(for (i in 1:2) a[i] <- 0L, e))
refused(lockBinding("z", e))
lockEnvironment(e)
refused(e$z <- 1)
refused(rm("b", envir = e))
refused(e$b <- 1)
e$a
unlockBinding("a", e)
refused(e$a <- 5)
g <- 9.81
lockBinding("g", environment())
refused(g <- 10)
refused(for (i in 1:2) g <- g + i)
refused((function() g <<- 10)())
rm(g)
refused(g <- 10)
sealing <- function() { n <- 1; lockEnvironment(environment(), TRUE) }
sealing()
(function() { assign("n", 2); n })()

sapply(c(5, 6), function(x) parent.frame()$i)
lapply(1, function(x) sys.call(-1))
lapply(list(dist ~ speed), lm, data = cars)[[1]]$call
(function(...) (function(a, b, c) match.call())(c = z, ...))(x + 1, 2)
code <- function(x) deparse(substitute(x))
apply(diag(2), 1, code)
c(by(cars, cars$speed > 15, code))
c(by(cars$dist, cars$speed > 15, code))
attr(by(cars, cars$speed > 15, nrow), "call")
Map(t.test, cars[1], cars[2])[[1]]$data.name
identity(invisible(1))
force(2)
`[`
(function() length(sys.frames()))()
(function() sys.parents())()
sapply(formals(function(a, b = 2) NULL), function(default) identical(default, quote(expr = )))
sapply(formals(function(a, b = 2) NULL), function(default) class(default))

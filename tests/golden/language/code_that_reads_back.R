# What dump writes gives the same values when it is run.
x <- quote(a + b)
dump("x", "")
dput(list(f = y ~ x, n = quote(z), e = expression(a), m = quote(f(g(x)))), control = "all")
dput(structure(1, call = quote(f(x))), control = "all")
deparse(quote(z), control = "quoteExpressions")

# A pipe needs a call that is written as one.
parses <- function(text) !inherits(try(parse(text = text), silent = TRUE), "try-error")
sapply(c("x |> a[1]", "x |> a$b", "x |> -a", "x |> (f)", "x |> function(a) a"), parses)
sapply(c("x |> _$a[1]", "x |> a::b()", "x |> (\\(a) a)()"), parses)

tryCatch(stopifnot(exprs = 1 == 2), error = conditionMessage)
is.vector(expression(1), "list")
length.run <- function(x) 7L
lengths(list(structure(1, class = "run"), 1:2))

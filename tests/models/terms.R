# Random terms, built from functions that work row by row and from those that do not.
set.seed(1); n <- 14
d <- data.frame(x = runif(n, 1, 9), z = runif(n, 1, 9), g = rep(c("a", "b"), n / 2), y = rnorm(n))
d$f <- factor(rep(c("lo", "mid", "hi"), length.out = n), c("lo", "mid", "hi"))
d$gap <- as.difftime(7 * (1:n), units = "days")
d$day <- as.Date("2020-01-01") + sample(90, n)
calls <- 0
counted <- function(v) { calls <<- calls + 1; v }
standard <- scale
centre <- function(v) v - mean(v)
unit <- function(v, low = min(v)) { width <- diff(range(v)); (v - low) / width }
looped <- function(v) { for (i in seq_along(v)) v[i] <- v[i]^2; v }
looped_centre <- function(v) { total <- 0; for (one in v) total <- total + one; v - total / length(v) }

leaves <- expression(x, z, as.numeric(f), as.numeric(gap), as.numeric(day - min(day)), as.numeric(factor(g)))
answerable <- expression(
  sqrt(abs(V)), V * z, V - mean(V), V / sd(V), V / V[1], c(standard(V)), centre(V), unit(V),
  looped(V), sapply(V, function(one) max(one, 3)), ifelse(V > median(V), V, -V), ecdf(V)(V),
  V + rep(1, length(V)), pmin(V, quantile(V, 0.8))
)
others <- expression(rank(V), cumsum(V), ave(V, g), looped_centre(V), rev(V), V * seq_along(V), V + c(0, 1))
random_term <- function(steps) {
  term <- sample(leaves, 1)[[1]]
  for (step in sample(steps, sample(3, 1))) term <- do.call(substitute, list(step, list(V = term)))
  term
}
# The term is in the model as a predictor, as an offset() or as the argument.
fit_with <- function(term) eval(switch(sample(3, 1),
  bquote(lm(y ~ I(.(term)), d)), bquote(lm(y ~ z + offset(.(term)), d)), bquote(lm(y ~ z, d, offset = .(term)))
))
some_rows <- function() {
  rows <- d[sample(n, sample(n, 1)), ]
  units(rows$gap) <- sample(c("days", "weeks"), 1)
  if (runif(1) < 0.5) droplevels(rows) else rows
}
predicts <- function(term, may_stop) {
  if (!all(is.finite(eval(term, d)))) return(TRUE)
  fit <- fit_with(term); rows <- some_rows()
  got <- tryCatch(suppressWarnings(predict(fit, rows)), error = conditionMessage)
  if (is.character(got)) may_stop && grepl("depends on other rows", got)
  else isTRUE(all.equal(got, fitted(fit)[rownames(rows)]))
}
is_evaluated_once <- function(term) {
  term <- do.call(substitute, list(term, list(x = quote(counted(x)), z = quote(counted(z + rnorm(n))))))
  run <- function(code) { set.seed(2); calls <<- 0; list(c(eval(code)), calls, runif(1)) }
  identical(run(bquote(with(d, .(term)))), run(bquote(unclass(model.frame(~ I(.(term)), d, na.action = NULL)[[1]]))))
}
check <- function(holds, steps, count, ...) for (i in seq_len(count)) {
  set.seed(i); term <- random_term(steps)
  if (!holds(term, ...)) cat(deparse1(term), "\n")
}

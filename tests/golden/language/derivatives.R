# Symbolic derivatives, and the code that deriv writes.
for (e in expression(x^n, (2 * x)^3, sqrt(1 - x^2), 1 / (1 + exp(-x)), cos(x) * cos(x), dnorm(2 * x),
                     (y - a - b * x)^2, a^(2 * x), log10(x), atan(2 * x), lgamma(x), -x / (1 - x)))
  print(D(e, "x"))
D(D(quote(sqrt(x)), "x"), "x")
tryCatch(D(quote(abs(x)), "x"), error = conditionMessage)
decay <- deriv(~ a * exp(-b * x), c("a", "b"), function(a, b, x) NULL)
decay
decay(2, 0.5, 1:2)
deriv(y ~ top * x / (half + x), c("top", "half"), TRUE, hessian = TRUE)

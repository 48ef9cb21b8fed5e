# Those of NIST's Statistical Reference Datasets that a rule or a built-in data set gives, against
# NIST's certified values.
agrees <- function(got, certified, digits) stopifnot(abs(got / certified - 1) < 10^-digits)
errors <- function(fit) coef(summary(fit))[, 2]

# Longley, in NIST's units.
d <- as.data.frame(Map(function(x, unit) round(x * unit, 1), longley, c(1, 1e3, 10, 10, 1e3, 1, 1e3)))
fit <- lm(Employed ~ ., d)
agrees(coef(fit), digits = 14, c(
  -3482258.63459582, 15.0618722713733, -0.0358191792925910, -2.02022980381683,
  -1.03322686717359, -0.0511041056535807, 1829.15146461355
))
agrees(errors(fit), digits = 13, c(
  890420.383607373, 84.9149257747669, 0.0334910077722432, 0.488399681651699,
  0.214274163161675, 0.226073200069370, 455.478499142212
))
agrees(sigma(fit), 304.854073561965, 14)

# Wampler1 and Wampler2: exact polynomials of degree 5.
X <- outer(0:20, 0:5, "^")
agrees(coef(lm(rowSums(X) ~ X - 1)), 1, 14)
agrees(coef(lm(drop(X %*% 10^(5:0)) / 1e5 ~ X - 1)), 10^-(0:5), 13)

# NoInt1: no intercept.
x <- 60:70
fit <- lm(x + 70 ~ x - 1)
agrees(c(coef(fit), errors(fit)), c(2.07438016528926, 0.0165289256198347), 14)
agrees(summary(fit)$r.squared, 0.999365492298663, 14)

# SmLs01 to SmLs09: nine groups, whose values share 1, 7 or 13 leading digits.
for (pairs in c(10, 100, 1000)) {
  tenths <- rep(c(4, rep(c(3, 5), 4)), each = 2 * pairs + 1) + c(0, rep(c(-1, 1), pairs))
  group <- gl(9, 2 * pairs + 1)
  for (case in list(c(base = 1, digits = 13), c(base = 1e6, digits = 9), c(base = 1e12, digits = 3))) {
    y <- (10 * case[["base"]] + tenths) / 10
    agrees(anova(lm(y ~ group))$F[1], 2 * pairs + 1, case[["digits"]])
  }
}

# The parts of a fit from which GNU R's compiled code predicts, when it loads one saved here.
for (fit in list(
  loess(dist ~ speed, cars, family = "symmetric"),
  loess(mpg ~ wt + hp, mtcars, parametric = "wt"),
  loess(mpg ~ wt + hp + qsec, mtcars, degree = 1)
)) {
  print(fit$kd$parameter)
  print(fit$kd$a)
  print(signif(fit$kd$vert, 6))
  print(signif(sum(fit$kd$vval * seq_along(fit$kd$vval)), 6))
}
smooth.spline(cars$speed, cars$dist, df = 5)$iparms[c("icrit", "ispar")]

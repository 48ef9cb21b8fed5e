# Each function that is generic in R finds a user's method.
library(MASS)
generics <- scan(what = "", quiet = TRUE, text = "
  add1 addterm aggregate AIC alias all.equal anova anyDuplicated anyNA aperm as.array as.call
  as.character as.data.frame as.Date as.dist as.double as.environment as.expression as.function
  as.integer as.list as.logical as.matrix as.null as.table as.vector barplot bartlett.test BIC
  biplot boxcox boxplot by c case.names cbind chol close coef conditionCall conditionMessage
  confint contour cooks.distance cor.test cut density deriv deriv3 determinant deviance
  df.residual dfbeta dfbetas diff dim dim<- dimnames dimnames<- drop1 droplevels dropterm
  dummy.coef duplicated effects estVar extractAIC family fitted fligner.test flush format formula
  friedman.test ftable gamma.shape getCall getInitial hatvalues head hist identify image influence
  is.array is.finite is.infinite is.matrix is.na is.na<- is.nan is.numeric isSymmetric julian
  kappa knots kruskal.test ks.test labels lda length length<- lengths levels levels<- lines log10
  log2 logLik logtrans lqs mean median merge model.frame model.matrix model.tables months
  mosaicplot na.action na.exclude na.fail na.omit names names<- napredict naprint naresid nchar
  nobs open pacf pairs persp plot points prcomp predict pretty princomp print profile proj qda
  qqnorm qr quantile quarters rbind relevel reorder rep rep.int rep_len residuals rev rlm
  row.names row.names<- rowsum rstandard rstudent scale screeplot se.contrast select seq sequence
  sigma simulate solve sort sort_by spineplot split split<- SSD stack str stripchart subset
  summary sunflowerplot t t.test tail terms text toString transform TukeyHSD type.convert unique
  units units<- unlist unstack update var.test variable.names vcov weekdays weighted.mean weights
  wilcox.test with within xtfrm")
x <- structure(list(a = 1), class = "mine")
finds_method <- function(generic) {
  method <- paste0(generic, ".mine")
  assign(method, function(...) "mine", globalenv())
  on.exit(rm(list = method, envir = globalenv()))
  gives_mine <- function(...) {
    identical(suppressWarnings(try(get(generic, mode = "function")(x, ...), silent = TRUE)), "mine")
  }
  gives_mine() || gives_mine(1) || gives_mine(1, value = 1)
}
Filter(Negate(finds_method), generics)
length(generics)

# princomp's reports, and prcomp with fewer components than variables.
fit <- princomp(USArrests, cor = TRUE)
fit
summary(fit, loadings = TRUE)
print(loadings(fit), cutoff = 0.3, sort = TRUE)
predict(fit, USArrests[2:3, 4:1])
head(princomp(~ . - Month, airquality)$scores, 2)
princomp(covmat = cov(cars))
summary(prcomp(mtcars, scale. = TRUE, rank. = 3))
dim(prcomp(trees, tol = 0.1, center = FALSE)$x)

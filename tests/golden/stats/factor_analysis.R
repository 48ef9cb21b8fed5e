fit <- factanal(mtcars[1:7], 2, scores = "Bartlett")
fit
round(head(fit$scores, 2), 2)
round(fit$rotmat, 2)
factanal(covmat = cov(attitude), factors = 2, rotation = "promax")
factanal(mtcars[1:3], 1)
print(factanal(attitude, 2, rotation = "none"), digits = 2, sort = TRUE, cutoff = 0.3)
oblique <- factanal(~ ., 2, attitude, scores = "regression", rotation = "promax")
round(head(oblique$scores, 2), 2)
directions <- prcomp(swiss)$rotation[, 1:2]
varimax(directions)
promax(directions)$rotmat

# A factor of 70 levels is taken out of the design, and nothing shows it.
set.seed(1)
n <- 350
d <- data.frame(firm = factor(rep(1:70, 5)), x = rnorm(n), year = factor(sample(3, n, TRUE)))
d$sector <- factor(as.integer(d$firm) %% 3)
d$size <- sin(as.integer(d$firm))
d$w <- runif(n) * (d$firm != 9)
d$y <- d$x + d$size + rnorm(n)
d$count <- rpois(n, exp(1 + d$x / 3))

fit <- lm(y ~ x + firm + year, d)
coef(summary(fit))[c(1:3, 71:73), ]
summary(fit)[c("r.squared", "fstatistic")]
anova(fit)
drop1(fit, test = "F")
anova(lm(y ~ firm, d), fit)
confint(fit, c("x", "firm5"))
vcov(fit)[1:3, 1:3]
predict(fit, d[1:2, ], interval = "prediction")
predict(fit, data.frame(x = 0, firm = c("3", NA), year = "1"))
head(cooks.distance(fit), 3)
logLik(fit, REML = TRUE)
fit$effects[1:3]

nested <- lm(y ~ sector + x + firm + size, d, weights = w)
names(which(is.na(coef(nested))))
anova(nested)
confint(nested)[c("sector1", "firm67", "firm70"), ]
predict(nested, d[1:2, ], se.fit = TRUE)$se.fit

coef(summary(lm(y ~ 0 + firm + x, d)))[c(1, 70, 71), ]
coef(lm(y ~ firm + x, d, contrasts = list(firm = "contr.SAS")))[1:3]
coef(lm(y ~ firm + x, d, contrasts = list(firm = contr.treatment(70, base = 4))))[1:5]
coef(lm(y ~ firm + x, d, contrasts = list(firm = "contr.sum")))[1:3]
coef(lm(y ~ firm + year, d, contrasts = list(year = "contr.helmert")))[c(1, 71, 72)]

counts <- glm(count ~ x + firm, poisson, d)
coef(summary(counts))[1:3, ]
anova(counts)
summary(counts)$cov.scaled[1:2, 1:2]
predict(counts, d[1:2, ], se.fit = TRUE)$se.fit

Y <- matrix(rnorm(20 * 300), 20)
g <- gl(2, 10)
many <- lm(Y ~ g)
coef(many)[, 299:300]
fitted(many)[c(1, 20), 1:2]
coef(summary(many)[[300]])

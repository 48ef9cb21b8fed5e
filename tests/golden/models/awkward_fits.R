library(MASS)
d <- transform(mtcars, twice = 2 * wt, w = rep(1:4, 8))
gappy <- d
gappy$hp[c(2, 4)] <- NA

# An aliased column between two that are estimated.
a <- aov(mpg ~ wt + twice + hp, d)
confint(a)
vcov(a)
dim(vcov(a, complete = TRUE))
labels(a)

# Rows that na.exclude puts back.
counts <- glm(carb ~ wt + hp, poisson, gappy, na.action = na.exclude)
head(influence.measures(counts)$infmat, 5)
head(influence.measures(counts)$is.inf, 3)
head(stdres(counts))
head(studres(counts))

# A fit's frame, with other rows.
weighted <- lm(mpg ~ wt, d, weights = w)
dim(model.frame(weighted, subset = d$am == 1))
dim(model.matrix(weighted, subset = d$am == 1))
model.frame(weighted, data = d[1:3, ])
dim(model.frame(lm(mpg ~ hp, gappy), na.action = na.pass))
boxcox(lm(mpg ~ wt, d), data = d[1:20, ], lambda = 0:1, plotit = FALSE)$y

summary(lm(cbind(mpg, hp) ~ wt, d), correlation = TRUE)[[2]]$correlation
anova(lm(carb ~ wt, d), glm(carb ~ wt + qsec, poisson, d))

# Cells that cannot occur.
moves <- matrix(c(0, 12, 7, 9, 0, 21, 4, 15, 0), 3)
loglin(moves, list(1, 2), start = 1 - diag(3))[c("lrt", "pearson")]

c(theta.ml(quine$Days, mean(quine$Days), n = 100, limit = 3))
head(simulate(glm.nb(Days ~ Eth, quine), 2, seed = 1), 3)
head(simulate(glm(mpg ~ wt, Gamma, d, weights = w), 2, seed = 1), 3)

# A profile stops at a bound.
bounded <- nls(mpg ~ a + b / wt, d, list(a = 5, b = 40), algorithm = "port", lower = c(3, 0))
round(confint(bounded), 1)

# Strata, split terms, unbalanced tables, several responses, and a coefficient for every level.
strata <- aov(yield ~ N * P * K + Error(block), npk)
strata
coef(strata)
model.tables(strata, se = TRUE)
summary(aov(uptake ~ Type * factor(conc) + Error(Plant / factor(conc)), CO2))
summary(aov(breaks ~ wool * tension, warpbreaks), split = list(tension = list(M = 1, H = 2)))
model.tables(aov(breaks ~ wool * tension, warpbreaks[-c(1, 2, 28, 29), ]))
replications(~ wool * tension, warpbreaks[-1, ])
TukeyHSD(aov(lm(weight ~ group, PlantGrowth)))
head(proj(aov(yield ~ N + P, npk)), 3)
both <- manova(cbind(Sepal.Length, Petal.Length) ~ Species + Sepal.Width, iris)
both
for (test in c("Pillai", "Wilks", "Hotelling-Lawley", "Roy")) print(summary(both, test = test))
summary.aov(both)
anova(lm(cbind(mpg, hp) ~ wt, mtcars), lm(cbind(mpg, hp) ~ wt + qsec, mtcars))
dummy.coef(aov(yield ~ N * P, npk, contrasts = list(N = "contr.sum")))
lsfit(as.matrix(airquality[1:8, 2:3]), airquality$Ozone[1:8])[1:2]
simulate(lm(mpg ~ wt, mtcars[1:4, ], weights = 1:4), 2, seed = 3)
simulate(glm(carb ~ wt, poisson, mtcars[1:4, ]), 2, seed = 2)

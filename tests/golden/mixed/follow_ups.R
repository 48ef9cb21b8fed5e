library(lme4)
fit <- lmer(Reaction ~ Days + (1 | Subject), sleepstudy)
correlation <- vcov(fit)@factors$correlation
correlation
round(correlation@sd, 4)
round(rstudent(fit)[1:3], 4)
round(confint(profile(fit), level = 0.9), 2)
drawn <- plot(fit, sqrt(abs(resid(.))) ~ fitted(.), type = c("p", "smooth"))
drawn <- plot(fit, Subject ~ resid(.))
getCall(lmer(Reaction ~ Days + (Days || Subject), sleepstudy))

library(lmerTest)
model <- Reaction ~ Days + (Days || Subject)
capture.output(lmer(model, sleepstudy))[2]

library(nlme)
growth <- lme(distance ~ age, Orthodont, ~ 1 | Subject)
head(ranef(growth, augFrame = TRUE), 3)
drawn <- plot(growth, resid(., type = "p") ~ fitted(.) | Sex, abline = 0, id = 0.05)
drawn <- qqnorm(growth, ~ ranef(.))

library(pbkrtest)
larger <- lmer(Reaction ~ I(Days > 8) + I(Days == 4) + (1 | Subject), sleepstudy)
KRmodcomp(larger, update(larger, . ~ . - I(Days == 4)))

set.seed(1)
round(simulate(fit, newparams = list(beta = c(1, 2), theta = 1, sigma = 2))[1:3, ], 4)
round(predict(fit, newparams = list(beta = c(1, 2), theta = 1), re.form = NA)[1:2], 4)
drawn <- plot(ranef(fit))

by_likelihood <- lme(distance ~ age * Sex, Orthodont, ~ 1 | Subject, method = "ML")
drop1(by_likelihood, test = "Chisq")
formula(MASS::stepAIC(gls(distance ~ age * Sex, Orthodont, method = "ML"), k = 9, trace = 0))

few <- as.data.frame(Orthodont)[1:12, ]
few$Subject <- factor(few$Subject, levels = c("M03", "M01", "M02"), ordered = FALSE)
fits <- nlme::lmList(distance ~ age | Subject, few)
fitted(fits)
fixef(fits)
ranef(fits)
intervals(fits)
head(residuals(lme4::lmList(distance ~ age | Subject, few)), 2)

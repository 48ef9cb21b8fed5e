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

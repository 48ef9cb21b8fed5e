# A long correlation with no random effects is a peak of this likelihood, but not the highest.
library(nlme)
fit <- lme(weight ~ Time * Diet, BodyWeight, ~Time, corExp(form = ~Time), varPower())
round(as.numeric(logLik(fit)), 2)

fit <- lme4::lmer(Yield ~ (1 | Batch), lme4::Dyestuff)
class(fit)
c(inherits(fit, "merMod"), is(fit, "merMod"))

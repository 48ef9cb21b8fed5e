library(broom.mixed)
options(width = 120)

sleep <- lme4::lmer(Reaction ~ Days + (Days | Subject), lme4::sleepstudy)
tidy(sleep, conf.int = TRUE)
head(tidy(sleep, effects = "ran_vals"), 3)
glance(sleep)
head(augment(sleep), 3)

tidy(lmerTest::lmer(Reaction ~ Days + (1 | Subject), lme4::sleepstudy))
tidy(nlme::lme(distance ~ age, nlme::Orthodont, ~ age | Subject))
as.data.frame(tidy(nlme::gls(distance ~ age, nlme::Orthodont), conf.int = TRUE))

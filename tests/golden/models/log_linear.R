library(MASS)
independent <- loglm(~ Hair + Eye + Sex, HairEyeColor)
joint <- update(independent, ~ . + Hair:Eye)
joint
anova(independent, joint)
coef(joint)$Hair.Eye
fitted(joint)[, , "Male"]
residuals(joint, type = "pearson")[, , "Female"]
loglm(Freq ~ Admit * Dept + Gender * Dept, as.data.frame(UCBAdmissions))
loglm(~ 1 + 2, table(mtcars$cyl, mtcars$gear))$df
loglin(UCBAdmissions, list(1:2, c(1, 3), 2:3))[c("lrt", "df", "margin")]

library(haven)
stata <- read_dta("stata14.dta")
stata
str(stata)
spss <- read_sav("survey.sav")
spss
str(spss)
tibble::glimpse(spss)
as_factor(spss)
zap_labels(spss)
str(zap_formats(read_spss("survey.sav", col_select = c(id, sex), skip = 1, n_max = 2)))
dim(read_dta("stata12.dta", encoding = "latin1"))

sex <- labelled(c(1, 2, NA, 3, 1), c(Male = 1, Female = 2, Other = 9), label = "Sex")
sex
c(sex[1:2], 5)
sex + 1
log(sex)
summary(sex)
for (shown in c("default", "labels", "values", "both")) print(as_factor(sex, shown))
wide <- tibble::tibble(
  sex,
  dose = labelled(c(1.5, 20, 300, NA, 1.5), c("the smallest dose that was given" = 1.5, top = 300)),
  site = labelled(c("N", "S", "X", NA, "N"), c(North = "N", South = "S"))
)
wide
print(wide, width = 35)
dplyr::count(wide, sex)
coef(lm(dose ~ sex, wide))

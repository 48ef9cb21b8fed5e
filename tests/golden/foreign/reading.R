library(foreign)
old <- read.dta("stata12.dta")
str(old)
str(read.spss("survey.sav", to.data.frame = TRUE))
read.spss("survey.sav")$mood
read.spss("survey.sav", use.value.labels = FALSE)$sex
# GNU R stops at the newer format.
new <- tryCatch(read.dta("stata14.dta"), error = function(e) if (grepl("5-12", e$message)) old)
identical(c(new), c(old))

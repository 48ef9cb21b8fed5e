select <- function() "mine"
said <- character()
withCallingHandlers(library(MASS, exclude = "ginv"), message = function(m) {
  said <<- c(said, conditionMessage(m)); invokeRestart("muffleMessage")
})
said
c(exists("ginv"), exists("boxcox"), is.function(MASS::ginv))
library(splines, include.only = "bs"); ls("package:splines")
search()
detach("package:MASS"); exists("boxcox"); .packages()[1]
environmentName(parent.env(parent.env(globalenv())))
find("sd"); find("sum"); environment(sapply); environment(sum); environmentName(topenv(environment(sd)))
tryCatch(base::sd, error = conditionMessage)
tryCatch(stats::print.lm, error = conditionMessage); is.function(stats:::print.lm); exists("print.lm")
tryCatch(eval(quote(cars), baseenv()), error = conditionMessage)
tryCatch(assign("sd", 1, as.environment("package:stats")), error = conditionMessage)
class(tryCatch(library(no.such.package), error = identity))
isNamespace(asNamespace("MASS")); getExportedValue("stats", "sd")(1:3)

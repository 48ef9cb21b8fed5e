# source with and without echo, object sizes, and version numbers.
path <- tempfile()
writeLines(c("x <- 1 # dropped", "x+1", "f <- function(a) {", " a }", "'end'"), path)
source(path)$value
source(path, echo = TRUE)
dput(list(n = 1L, v = c(a = 2.5)), path); dget(path)
object.size(numeric(1000)); object.size(c(a = 1)); object.size(letters)
format(object.size(numeric(1e6)), units = "auto")
numeric_version("1.10") > "1.9"; getRversion() >= "4.0.0"
names(system.time(1))
format(structure(86400.5, class = c("POSIXct", "POSIXt")), "%Y-%m-%d %H:%M", tz = "UTC")

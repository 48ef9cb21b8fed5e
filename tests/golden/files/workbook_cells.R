# The types of a sheet's cells, and the part of it that is read. A script made cells.xlsx.
library(readxl)
describe <- function(d) {
  cat(nrow(d), "rows\n")
  for (i in seq_along(d)) {
    x <- d[[i]]
    cat(names(d)[i], deparse(if (is.object(x)) format(x) else x, width.cutoff = 500), "\n")
  }
}
show <- function(...) withCallingHandlers(
  tryCatch(describe(read_excel("cells.xlsx", ...)), error = function(e) cat("refused\n")),
  warning = function(w) {
    cat("Warning:", conditionMessage(w), "\n")
    invokeRestart("muffleWarning")
  }
)
show()
show(na = c("NA", "-99"), trim_ws = FALSE, range = "J1:L6")
show(col_types = "text")
show(col_types = "numeric", range = "A1:F6")
show(col_types = "logical", range = "A1:F3")
show(col_types = "logical", range = "M1:M6")
show(col_types = "date", range = "A1:E3")
show(col_types = c("skip", "list", "guess"), range = "A1:C5")
show(guess_max = 1, range = "A1:C6")
show("Offset")
show("Offset", skip = 1, n_max = 2)
show("Offset", skip = 3, col_names = FALSE)
show("Offset", n_max = 0)
show("Offset", n_max = 1)
show(range = "Offset!A2:E8")
show("Offset", range = "R3C2:R4C3")
show("Offset", range = "F10:G12")
show("Offset", range = cell_rows(4:8))
show("Offset", range = cell_cols("C:E"))
show("Offset", range = cell_limits(c(4, NA), c(NA, 3)))
show("Offset", range = anchored("B3", dim = c(2, 2)))
show("Offset", col_names = c("p", "q", "r"))
show("Offset", col_names = c("p", "r"), col_types = c("text", "skip", "text"))
show("Offset", col_names = c("p", "q"))
show("Offset", .name_repair = "minimal")
show("Offset", .name_repair = toupper)
show(range = "I1:K2", .name_repair = "universal")
show("Empty")
show("Title")
show(9)

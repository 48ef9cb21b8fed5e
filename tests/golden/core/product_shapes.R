# Which way a vector is turned in a product, and which labels it gives the result.
shape <- function(product) tryCatch(paste(dim(product), collapse = "x"), error = function(e) "-")
operands <- list(1, 1:2, 1:3, matrix(1), matrix(1:2, 1), matrix(1:2, 2), matrix(1:6, 2))
for (a in operands) {
  for (b in operands) cat(shape(a %*% b), shape(t(a) %*% b), shape(a %*% t(b)), "| ")
  cat("\n")
}
for (a in operands[1:5]) for (b in operands[1:6]) {
  cat(sapply(operands, function(c) shape(a %*% b %*% c)), "\n")
}
c(a = 1, b = 2) %*% t(c(x = 1, y = 2))
table(c(1, 2)) %*% t(table(c("a", "b")))
table(g = c(1, 2)) %*% diag(2)
diag(2) %*% table(g = c(1, 2))
matrix(1:2) %*% table(g = c(1, 2))

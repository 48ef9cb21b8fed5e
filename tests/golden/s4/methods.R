setClass("Base", slots = c(x = "numeric"))
setClass("Derived", contains = "Base")
b <- new("Base", x = 1:3)
d <- new("Derived", x = c(4, 5))

setGeneric("describe", function(a, b, ...) standardGeneric("describe"))
setMethod("describe", c("ANY", "ANY"), function(a, b, ...) "anything")
setMethod("describe", c("Base", "missing"), function(a, b, ...) "one base")
setMethod("describe", signature(a = "Base", b = "numeric"), function(a, b, ...) "base and number")
setMethod("describe", c("Derived", "numeric"), function(a, b, loud = FALSE, ...) {
  c(if (loud) "DERIVED" else "derived", callNextMethod())
})
describe(1, 2)
describe(d)
describe(b, 1L)
describe(d, 1, loud = TRUE)
c(existsMethod("describe", c("Derived", "missing")), hasMethod("describe", c("Derived", "missing")))

setGeneric("only", function(x) standardGeneric("only"))
tryCatch(only(1), error = conditionMessage)

setMethod("show", "Base", function(object) cat("<", class(object), object@x, ">\n"))
d
print(b)
setMethod("length", "Base", function(x) length(x@x))
length(d)
setMethod("[", "Base", function(x, i, ...) initialize(x, x = x@x[i]))
d[2]
setMethod("Arith", c("Base", "Base"), function(e1, e2) new("Base", x = callGeneric(sum(e1@x), e2@x)))
setMethod("*", c("numeric", "Base"), function(e1, e2) "scaled")
b - d
2 * d
setMethod("Math", "Base", function(x) c(.Generic))
sqrt(d)

setMethod("summary", "Base", function(object, ...) "a summary")
summary(d)
summary(c(1, 2, 6))
setGeneric("size<-", function(x, value) standardGeneric("size<-"))
setReplaceMethod("size", "Base", function(x, value) initialize(x, x = x@x[seq_len(value)]))
size(b) <- 2
b
toString.Base <- function(x, ...) "by S3"
toString(d)

setClass("Total", slots = c(sum = "numeric"))
setMethod("initialize", "Total", function(.Object, ..., parts = 0) {
  .Object <- callNextMethod(.Object, ...)
  .Object@sum <- sum(parts)
  .Object
})
new("Total", parts = 1:4)@sum

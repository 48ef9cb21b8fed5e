failure <- function(code) tryCatch(code, error = function(e) cat(conditionMessage(e), "\n"))
Person <- setClass("Person", representation(name = "character", age = "numeric"), prototype(age = NA_real_))
setClass("Student", contains = "Person", slots = c(marks = "matrix", notes = "list", other = "ANY"))
ann <- Person(name = "Ann")
bo <- new("Student", name = "Bo", age = 19)
bo
str(ann)
list(ann)
is(bo)
c(is(bo, "Person"), is(ann, "Student"), inherits(bo, "Person"), isVirtualClass("Person"))
as(bo, "Person")
initialize(ann, age = 30)@age
getSlots("Student")
showClass("Student")

failure(new("Person", nme = 1))
failure(new("Person", name = 1))
failure(ann@age <- "a")
failure(ann@ag <- 1)
failure(ann$age)
failure(new("Nope"))
failure(setClass("Q", contains = "Zed"))
invisible(setValidity("Person", function(object) if (length(object@name) > 1) c("one", "two") else TRUE))
failure(new("Student", name = c("a", "b")))
setClass("Shape", representation("VIRTUAL"))
failure(new("Shape"))

Metres <- setClass("Metres", contains = "numeric", slots = c(unit = "character"))
Metres(1:3, unit = "m") * 2
is(1L)
setClassUnion("MaybeNumber", c("numeric", "NULL"))
Box <- setClass("Box", slots = c(size = "MaybeNumber"))
Box()@size
Box(size = 2L)@size
failure(Box(size = "a"))
setAs("Person", "character", function(from) from@name)
as(bo, "character")
is(lm(dist ~ speed, cars))

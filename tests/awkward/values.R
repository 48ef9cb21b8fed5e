# What is tried in the place of an argument, one to a line. No string here may name a place outside
# the working folder: built-ins that write and delete get them too.
NULL
NA
TRUE
FALSE
c(TRUE, NA, FALSE)
logical(0)
NA_integer_
.Machine$integer.max
-.Machine$integer.max
integer(0)
0
1
2
3
-1
0.5
-2.5
50
1000
1e5
1e10
1e300
-1e300
1e-300
Inf
-Inf
NaN
NA_real_
numeric(0)
c(0, 0)
c(2, 1)
c(-1, 1)
c(1, NA)
c(-Inf, Inf)
c(-1e308, 1e308)
c(1e5, 1e5)
c(1, 1 + 1e-15)
c(a = 1, b = 2, a = 3)
c(3, NA, 0, -1, Inf, NaN, 0.5)
rep(1, 10)
1:7
""
"a"
"é字\n%s\\("
NA_character_
character(0)
c("b", NA, "", "b")
list()
list(NULL)
list(1, "a")
list(x = 1:3, y = 1:2)
list(a = list(b = numeric(0)), sum)
factor(character(0))
factor(NA)
factor("a")
factor(c("b", NA, "a", "b"), levels = c("a", "b", "c"))
structure(c(0L, 5L, -1L), levels = "a", class = "factor")
matrix(0, 0, 0)
matrix(0, 0, 2)
matrix(0, 2, 0)
matrix(1)
matrix(0, 2, 2)
matrix(1:6, 2)
matrix(c(1, NA, Inf, 2), 2)
matrix(letters[1:6], 3)
matrix(list(1, NULL, "a", 1:2), 2)
array(1:8, c(2, 2, 2))
array(0, c(2, 0, 2))
table(character(0))
table(c(1, 1, 2))
data.frame()
cars[0, ]
cars[1, ]
cars[1:3, 0]
data.frame(x = c(NA, 1, Inf), g = c("a", NA, "b"), m = I(diag(3)))
structure(list(a = 1:3, b = 1), class = "data.frame", row.names = 1:2)
structure(list(1:2, NULL), class = "data.frame")
structure(list(), class = "lm")
structure(c(NA, Inf, 1e15), class = "Date")
sum
function(...) NULL
function(...) NA
function(...) c(1, 2, 3)
function(...) Inf
function(x, ...) x
quote(a)
quote(f(a, b = ))
expression()
expression(a, 1)
~1
dist ~ 0
dist ~ speed
new.env()
emptyenv()

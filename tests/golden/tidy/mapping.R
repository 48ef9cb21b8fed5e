suppressMessages({
  library(dplyr)
  library(purrr)
})

map_dbl(cars, mean, trim = 0.1)
map(list(dist ~ speed), lm, data = cars)
mtcars |> split(~cyl) |> map(~ lm(mpg ~ wt, .x)) |> map(summary) |> map_dbl("r.squared")
map2_chr(c(a = "x", b = "y"), 1:2, paste)
pmap_dbl(list(x = 1:2, y = c(5, 9)), function(y, x) y - x)
imap_chr(c(a = 1, b = 2), ~ paste(.y, .x))
map_dfr(c(low = 1, high = 2), ~ tibble(x = .x), .id = "level")
list_rbind(list(tibble(a = 1), tibble(a = 2)), names_to = "from")
modify_if(head(iris, 2), is.factor, as.integer)
inherits(try(map_int(1:2, ~ .x / 2), silent = TRUE), "try-error")

keep(head(iris, 2), is.factor)
detect(1:9, ~ .x %% 4 == 0, .dir = "backward")
accumulate(c(a = 1, b = 2), `+`, .init = 10)
reduce(letters[1:3], paste, .dir = "backward")
pluck(list(a = list(b = 1:3)), "a", "b", -1)
str(list_flatten(list(a = list(1, 2), b = list(c = 3))))
str(list_transpose(list(list(a = 1, b = "x"), list(b = "y", a = 2))))
possibly(log, NA)("a")
partial(paste, "first", ... = , "last")("middle")
compose(~ .x + 1, sqrt)(4)

# The verbs go to the method of a class that comes before the data frame's.
mutate.logged <- function(.data, ...) {
  cat("mutating\n")
  NextMethod()
}
logged <- head(cars, 2)
class(logged) <- c("logged", "data.frame")
mutate(logged, ratio = dist / speed)
summarise_all(cars, funs(mean, top = max(.)))

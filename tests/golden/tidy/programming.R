suppressMessages({ library(dplyr); library(magrittr); library(rlang) })
describe <- function(data, x, ...) {
  data %>% group_by(...) %>% summarise("mean_{{ x }}" := mean({{ x }}), across(c(wt, hp), list(lo = min, hi = ~ max(.x))))
}
describe(mtcars, mpg, cyl)
twice <- function(data, x) { k <- 2; describe(data, {{ x }} * k, am) }
twice(mtcars, mpg)
name <- "mpg"
mpg <- 0
summarise(mtcars, a = mean(.data[[name]]), b = mean(!!sym(name)) + 1, c = .env$mpg, !!name := 3)
select(head(cars, 1), !!!list(quote(dist), "speed"))
x <- quote(a)
expr(2 * !!x + 1)
expr(f(!!!list(1, b = 2)))
quo(a + b)
eval_tidy(quo(speed[1] + !!quo(mpg)), cars)
as_function(~ .x + .y)(1, 2)
tryCatch(abort(c("bad", i = "why"), class = "mine"), mine = function(e) class(e))
y <- 1:3
y %<>% rev %>% sqrt
y
norm <- . %>% sum %>% sqrt
norm(1:3)
cars %$% cor(speed, dist)
1:3 %T>% print %>% { . * 2 } %>% extract(2)
cars %>% lm(dist ~ speed, data = .)

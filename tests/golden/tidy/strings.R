library(stringr)
x <- c(a = "one two", b = NA, c = "")
str_length(x); str_to_title(x); str_pad(x, 8); str_trunc(x, 5); word(x, -1)
str_detect(x, "o"); str_count(x); str_extract_all(x, "[a-z]+"); str_locate(x, "t.")
str_split_fixed(x, " ", 3); str_split("abc", "b*"); str_subset(x, "^$", negate = TRUE)
str_match(c("x=1", "y"), "(?<name>.)=(\\d)?")
str_replace_all("a b c", c(a = "1", " " = "_")); str_replace("x_mean", "(.*)_(.*)", "\\2 of \\1")
str_replace_all(c("abc", "d"), "[bc]", toupper); str_remove_all("$1,200", fixed("$"))
str_detect(c("$", "_", "é"), "[:punct:]"); str_detect("a\n", "a$"); str_ends("Ab", regex("B", TRUE))
str_c("x", c(1, NA), sep = "_"); str_c(); str_flatten_comma(c("a", "b"), ", and ")
y <- c("abc", "déf"); str_sub(y, -2, -2) <- "X"; y; str_sub(y, c(0, 2), 100)
str_wrap("aaa bb cc ddddd", 6); str_to_snake("my XMLFile2go"); str_sort(c("x10", "x9"), numeric = TRUE)
str_view(c("abc", "d", "bb"), "b")
glue::glue("{n} of {{{1:2}}}", n = 3); str_glue_data(head(cars, 2), "{dist} at {speed}")
glue::glue("
    first
      second \\
    third
    ")
glue::glue("a{NULL}"); glue::glue_collapse(1:3, ", ", last = " and ")

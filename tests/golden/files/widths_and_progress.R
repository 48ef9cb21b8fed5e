writeLines(c("12345678", "87 54321", "1"), "codes.txt")
read.fwf("codes.txt", c(2, -1, 3, 2))
read.fwf("codes.txt", c(1, 1), skip = 1, col.names = c("p", "q"))
dir.create("outer/inner", recursive = TRUE)
list.dirs("outer")
list.dirs("outer", full.names = FALSE, recursive = FALSE)
Sys.glob("cod*.txt")
for (style in 1:3) {
  shown <- capture.output({
    bar <- txtProgressBar(1, 4, width = 10, char = "*", style = style)
    for (step in c(2, 2, 4, 3, 9)) setTxtProgressBar(bar, step)
    close(bar)
  })
  print(shown)
}
getTxtProgressBar(bar)
read.fwf("codes.txt", list(c(2, -6), 2), n = 1)

# Connections keep their place, sinks nest, and folders are made, listed and removed.
con <- textConnection("title\n1 2\n3 4\n5 6\nend")
readLines(con, 1); read.table(con, nrows = 2); scan(con, nlines = 1); readLines(con); close(con)
out <- textConnection("kept", "w"); cat("a\nb", file = out); kept; close(out); kept
packed <- gzfile("a.gz", "w"); writeLines("x,y", packed); cat("1,2\n", file = packed); close(packed)
read.csv("a.gz")
sink("log.txt", split = TRUE); print(1); sink.number(); sink(); readLines("log.txt")
log <- file("log.txt", "w"); sink(log, type = "message"); message("aside"); sink(type = "message")
isOpen(log); close(log); readLines("log.txt")
dir.create("top/inner", recursive = TRUE); file.create(c("top/b.csv", "top/inner/a.csv", "top/.hidden"))
list.files("top"); list.files("top", "csv$", recursive = TRUE, full.names = TRUE)
list.files("top", all.files = TRUE)
file.copy("log.txt", "top"); file.copy("log.txt", "top"); file.size("top/log.txt", "absent")
file.rename("top/log.txt", "top/c.csv"); file.info("top")$isdir
unlink("top/*.csv"); list.files("top")
print(unlink("top")); unlink("top", recursive = TRUE); dir.exists("top")
tryCatch(readLines("absent.txt"), warning = conditionMessage)

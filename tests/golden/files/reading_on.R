# An open connection goes on from where the last reader stopped.
con <- textConnection("1 2 3\n4")
scan(con, n = 2, quiet = TRUE)
scan(con, quiet = TRUE)
close(con)

path <- tempfile()
con <- file(path, "wb")
saveRDS("first", con)
saveRDS("second", con)
close(con)
con <- file(path, "rb")
c(readRDS(con), readRDS(con))
close(con)

file.copy(path, c(tempfile(), tempfile()))
dirname("~/a") == path.expand("~")

# load respects a lock.
kept <- 1
save(kept, file = path)
place <- new.env()
place$kept <- 5
lockBinding("kept", place)
tryCatch(load(path, place), error = conditionMessage)
place$kept

library(reshape2)

long <- melt(head(airquality, 6), id = c("Month", "Day"), na.rm = TRUE)
tail(long, 3)
dcast(long, ... ~ variable)
dcast(long, Month ~ variable, mean)
acast(long, Day ~ variable, fill = 0)
dcast(warpbreaks, wool ~ tension, mean, value.var = "breaks", margins = TRUE)
dcast(warpbreaks[1:20, ], wool ~ tension, length, value.var = "breaks", drop = FALSE)

melt(cor(cars))
melt(table(am = mtcars$am, vs = mtcars$vs), value.name = "cars")
melt(list(a = list(x = 1), b = list(y = 2:3)))
colsplit(c("a_1", "b_2"), "_", c("letter", "number"))

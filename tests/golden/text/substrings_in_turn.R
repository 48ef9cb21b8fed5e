# Many parts of one string, in any order.
substring("añbçd", 1:7, 1:7)
substring("añbçd", c(4, 1, 9, 2, -1), c(5, 2, 9, 1, 3))
substring(c("añb", "çd"), 1:4)

x <- scan() # c
1 2 3
4 5

x
d <- read.table(stdin(),header=T)
a b
1 2

d
m <- matrix(scan(n=4),2); m
1 2
3 4
l <- readLines(n=1)
some text
l
e <- read.csv(stdin(), nrows=7)
a,b
1,2

e
s <- scan(,list(a=0,b=""))
1 x
2 y

s
f <- read.table(stdin(), nrows=2)
1 2
3 4
f
two <- list(scan(), scan())
1 2

3

two

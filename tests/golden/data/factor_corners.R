# NA levels, numeric levels, long lines of levels and operators on factors.
t_ <- function(e) tryCatch(e, error = conditionMessage, warning = conditionMessage)
factor(c(a="x",b=NA))
factor(c(1,NaN,NA))
factor(c(1,NA),exclude=NULL)
factor(c("a","b"),levels=c("a","b",NA),exclude=NULL)
factor(1:2,labels="L")
factor(c(TRUE,FALSE),levels=c(TRUE,FALSE),labels=c("y","n"))
factor(c(100000L,2L),levels=c(1e5,2))
factor(c(TRUE,FALSE),levels=c(0,1))
factor(1:3, levels=factor(3:1))
factor(matrix(1:4,2))
ordered(1:40)
factor(c(paste(rep("a",90),collapse=""),"b"))
factor(paste(rep("a",90),collapse=""))
factor(1:24)
factor(1:25)
print(factor(1:5),max.levels=2)
f <- factor(c("a","b")); contrasts(f) <- contr.sum(2); f
f[1]
droplevels(f)
factor(f)
f <- factor(c(x="a",y="b")); f=="a"
"a"==f
f==f
f!=c(p="a",q="z")
f==NA
is.na(f) <- 1; f
f <- factor(1:2); levels(f)[1] <- NA; f
rep(f,2)
as.vector(f)
as.list(f)
t_(mean(f))
t_(sum(f))
t_(-f)
t_(f&TRUE)
t_(range(f))
o <- ordered(c(1,3,2)); range(o)
o > 1
quantile(o,.5,type=1)
rev(o)
c(o,o)

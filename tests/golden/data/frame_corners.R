# Odd subscripts, nested columns and the names that data.frame makes up.
t_ <- function(e) tryCatch(e, error = conditionMessage, warning = conditionMessage)
d <- data.frame(a=1:3,b=c("x",NA,"zzz"),f=factor(c("u",NA,"vvvvv")),r=c(1.5,NA,10))
format(d)
format(d,nsmall=2)$r
print(d, right=FALSE)
print(d,quote=TRUE)
print(d,na.print="-")
print(d,max=8)
dput(d[2:3,])
dput(d[1:3,])
dput(d[d$a>0,])
dput(d[c(1,1,NA,5),1:2])
dput(d[,1:2])
dput(d[1,,drop=TRUE])
dput(d[0,])
as.matrix(d[1:3,c(1,4)])
as.matrix(d)
d[c(1,1)]
d["q",1:2]
d[NA,]
d[[1,"b"]]
d[is.na(d)]
d[cbind(1:2,1:2)]
m <- data.frame(i=1:2); m$m <- matrix(1:4,2); m$l <- list(1:3,"a"); m$d <- data.frame(u=1:2,v=c("a","b")); m$o <- matrix(1:2); m$n <- cbind(k=1:2); m$I <- I(list(1:20,letters))
m
m[2,]
rbind(m,m)
as.matrix(m[c(1,2,4,5,6)])
data.frame(1:2, c("a","b"), matrix(1:4,2), z=matrix(1:4,2), y=cbind(a=1:2), list(1,b=2), w=list(p=1,q=2),I(3:4), matrix(1:2), check.names=FALSE)
data.frame(matrix(1:4,2),matrix(1:2))
t_(data.frame(a=1:2,b=NULL))
data.frame(row.names=1:2)
data.frame(a=NULL)
as.data.frame(list(1:2,3:4))
as.data.frame(matrix(1:4,2,dimnames=list(c("a","a"),NULL)))
as.data.frame(1:2)
as.data.frame(array(1:8,c(2,2,2)))
data.frame(t=table(c(1,1,2)))
as.data.frame(tapply(1:2,c("a","b"),sum))
data.frame(cbind(1,x=1:2))
data.frame(rbind(a=1:2,3:4))
data.frame(x=1, row.names="a")
data.frame(x=1, row.names="x")
data.frame(unclass(summary(1:3)))
as.data.frame(summary(cars))
e <- d; e[5,1] <- 9L; e[,5] <- 1; e["k",] <- NA; e
e[,1:2] <- matrix(1:12,6); e
e <- data.frame(); e[1,"a"] <- 1; dput(e)
e <- data.frame(); e[1,1] <- 1; e[2,2] <- "a"; e
e <- data.frame(matrix(ncol=2,nrow=0)); colnames(e) <- c("a","b"); e[1,] <- c(1,2); e[nrow(e)+1,] <- list(3,"z"); e
e <- d; e[e$a>5,"r"] <- 0; e[e$a>5,"new"] <- 1; e
e <- d; e[e$a>5,c("a","r")] <- c(1,2); e
e <- d; e[1,] <- d[3,]; e
e <- d; e[1:2,c("a","r")] <- d[2:3,c("r","a")]; e
e <- d; e[,"z"] <- scale(1:3); e
e <- d; e["z"] <- scale(1:3); e
e <- d; e$z <- scale(1:3); e
e <- d; e[c("a","r")] <- scale(e[c("a","r")]); e
e <- d; e[,-1] <- NULL; e
e <- d; e[[2,"r"]] <- 5; e
e <- d; e[e==1] <- NA; e
e <- d; e$t <- table(c(1,2,2,3)); e
e <- d; e$t <- tapply(1:3,1:3,sum); e[2:3,]
e <- d; colnames(e)[1] <- "A"; as.matrix(e)
e <- d; rownames(e) <- NULL; dimnames(e)
e <- d; dimnames(e)[[2]][1] <- "A"; e
unname(d)
e <- d; names(e) <- NULL; e
tail(matrix(1:24,12),c(2,1))
tail(matrix(1:24,12),-10)
tail(matrix(1:4,2))
tail(matrix(1:24,12),2,keepnums=FALSE)
tail(table(1:8),2)
head(table(1:8,1:8),2)
tail(1:10,0)
head(NULL)
head(letters,-30)

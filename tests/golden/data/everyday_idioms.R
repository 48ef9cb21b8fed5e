# Selecting, assigning and converting in the ways that scripts do it.
t_ <- function(e) tryCatch(e, error = conditionMessage, warning = conditionMessage)
fit <- lm(mpg~wt+factor(cyl),mtcars)
iris[1:2,-5]-colMeans(iris[,-5])
as.numeric(iris[1,1:4])
t_(iris[1:2,]>1)
iris[iris$Species=="nope",]
iris[c(TRUE,FALSE),][1:2,]
iris[-(1:148),"Species"]
iris[2,5,drop=FALSE]
mtcars["Maz",1:2]; mtcars["Val",1:2]
t_(mtcars[,-"mpg"])
t_(mtcars[,c(-1,2)])
t_(mtcars[list(1),])
mtcars[1,NULL]; mtcars[NULL,1]; mtcars[0]
mtcars[1.9,1.9]
mtcars[factor(3),1:2]
mtcars[mtcars["mpg"]>33,1:2]
mtcars[which(mtcars>400,arr.ind=TRUE)]
t_({x <- iris; x$Species[1] <- "z"})
t_({x <- iris; x[1,5] <- "z"})
x <- iris[1:2,]; x[3,] <- x[1,]; x[4,1] <- 0; x[1,5] <- "virginica"; x; str(x)
x <- iris[51:52,]; x[3,] <- x[1,]; x
x <- data.frame(a=1:2); x[3,] <- 5L; x[,2] <- c("a","b","c"); x[2,] <- NA; x
x <- data.frame(a=numeric(0),f=character(0),stringsAsFactors=TRUE); t_(x[1,] <- list(1,"u"))
x <- cars[1:3,]; x[x$speed>4,] <- 0; x; x[,] <- 1; x; x[-1] <- list(3:1); x
x <- cars[1:3,]; x[,3:4] <- cbind(a=1:3,b=4:6); x; x[,5:6] <- data.frame(u=1,v=2); x
x <- cars[1:3,]; x$speed <- NULL; x; x[1:2,]; x$l <- list(1,2:3,"a"); x
x <- cars[1:3,]; x[2,]$dist <- 99; x; x[["z"]] <- factor("a"); x; levels(x[,3]) <- "b"; x
x <- cars[1:3,]; x$p <- predict(fit)[1:3]; x$p; x[,"q"] <- predict(fit)[1:3]; x$q
x <- cars[1:3,]; x$z <- cars[1:3,1,drop=FALSE]; x; x[,"w"] <- cars[1:3,2,drop=FALSE]; x
x <- cars[1:3,]; x[,"m"] <- matrix(1:6,3); x
x <- cars[1:3,]; row.names(x) <- x$dist; x; row.names(x) <- factor(c("u","v","w")); t(x)
t(iris[1:2,])
as.data.frame(t(cars[1:2,]))
as.data.frame(t(sapply(1:2,function(i) list(a=i,b="x"))))
as.data.frame(cbind(a=1:2,b=c("x","y")),stringsAsFactors=TRUE)$b
as.data.frame(c(a=1,b=2))
as.data.frame(list())
as.data.frame(matrix(0,0,2))
as.data.frame(rbind(1:2,3:4),row.names=c("a","b"))
data.frame(list(1:2,3:4)); data.frame(list(a=list(b=1,c=2))); data.frame(lapply(cars,mean))
data.frame(a=1:2,a=3:4,check.names=FALSE)[,1:2]
data.frame(x=c("a\\b","q\"","t\t"))
data.frame(a=character(),b=integer())
data.frame(rep(1:2,2),gl(2,2),c(1.5,2,3,4)>2)
data.frame(x=1:2,row.names=NULL,y=c(a=1,b=2))
nchar(names(data.frame(c(100000,200000,300000,400000,500000,600000,700000,800000,900000,1000000,1100000))))
stack(cars[1:2,]); stack(c(a=1,b=2)); unstack(PlantGrowth)[1:2,]
reshape(Indometh[Indometh$time<1,],v.names="conc",idvar="Subject",timevar="time",direction="wide")
reshape(data.frame(a1=1:2,a2=3:4,b1=5:6,b2=7:8),direction="long",varying=1:4,sep="")
reshape(data.frame(s=c("p","q"),u=1:2,v=3:4),direction="long",varying=list(2:3),v.names="y",times=c("u","v"),idvar="s")
expand.grid(x=seq(0,1,.5),f=levels(iris$Species))[4:5,]
expand.grid(list(1:2,3:4)); expand.grid(cars[1:2,])
gl(2,1,5); gl(2,2,labels=c(TRUE,FALSE)); gl(0,1)
cut(c(1,50,100),c(0,50,100),labels=1:2); cut(c(-1.5,0,1e6),3); cut(1:3,c(3,1,2)); cut(1:2,2,include.lowest=TRUE)
relevel(iris$Species,3)[1]; relevel(factor(c(4,6)),"6"); t_(relevel(factor(c(4,6)),6))
levels(with(InsectSprays,reorder(spray,-count,median)))
as.integer(factor(c("10","9"))); factor(c(-1,0.5,1e-20,1e15)); factor(c("a","B","_z","A"," b"))
factor(1:2,ordered=TRUE,labels=c("l","h"))<"h"
ifelse(iris$Species[1:2]=="setosa",1,0); which(iris$Species!="setosa")[1]; max(as.ordered(1:3))
rowsum(cars[1:4,],c(1,1,2,2)); cor(cars); scale(cars[1:3,]); colMeans(cars); var(cars); dim(cars[0,0]); sort_by(cars[1:3,],list(-cars$dist[1:3]))
mapply(max,cars,cars); unlist(cars[1:2,]); nchar(cars[1:2,]); paste(cars[1:2,]); all.equal(cars,cars[1:50,]); identical(cars,cars[1:50,]); identical(cars,cars[TRUE,])
complete.cases(airquality)[1:6]; dim(na.omit(airquality)); colSums(is.na(airquality)); anyNA(cars)
head(as.matrix(na.omit(cars)),2)

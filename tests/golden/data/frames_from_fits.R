# Model frames, ANOVA tables and cross-tabulations, taken apart as courses do.
fit <- lm(mpg~wt+factor(cyl),mtcars)
head(model.frame(fit))
head(cbind(mtcars[1:2],predict(fit,interval="confidence")))
head(data.frame(mtcars$mpg,fitted(fit),resid(fit)))
as.data.frame(coef(summary(fit)))
data.frame(coef(summary(fit)))
data.frame(coef(fit),confint(fit))
a <- anova(fit)
a[1,]
a[,"F value"]
a[1:2,4:5]
a["wt","Pr(>F)"]
a$"Sum Sq"
as.data.frame(a)
data.frame(a)
round(a,2)
as.matrix(a)
cbind(a,p=1:3)
rbind(a,a)
summary(resid(fit))
summary(model.matrix(fit))
summary(fit$model)
head(model.matrix(fit))
tail(model.matrix(fit),2)
head(data.frame(poly(1:10,2)),2)
p <- data.frame(y=1:5); p$b <- poly(1:5,2); p[1:2,]
head(model.frame(mpg~poly(wt,2)+I(hp^2),mtcars),2)
summary(model.frame(mpg~I(hp^2),mtcars))
by(mtcars,mtcars$am,function(d) coef(lm(mpg~wt,d)))
do.call(rbind,by(mtcars,mtcars$am,function(d) coef(lm(mpg~wt,d))))
x <- by(mtcars$mpg,mtcars$am,mean); x[1]; x*2; c(x); cbind(x); names(x)
data.frame(unclass(x))
lapply(split(mtcars[1:2],mtcars$am),head,2)
with(mtcars,table(cyl,am))[,"1"]/2
t <- with(mtcars,table(cyl,am)); t/rowSums(t); apply(t,1,sum); t[,2:1]; rownames(t) <- c("a","b","c"); t
sweep(t,1,rowSums(t),"/")
t+t; log(t); t(t); diag(t); sum(diag(t))/sum(t); unclass(t); as.matrix(t); data.frame(t); head(t,1); rbind(t,1)
names(dimnames(t)) <- c("A","B"); t
round(addmargins(prop.table(t))*100,1)
chisq.test(t)$expected
sort(table(mtcars$carb))[1:2]
table(cut(mtcars$mpg,3),mtcars$am==1)
table(mtcars$cyl)[as.character(mtcars$cyl[1:3])]
replications <- table(npk$N,npk$block); replications
Titanic[,,"Adult",]
margin.table(Titanic,c(1,4))
as.data.frame(HairEyeColor)[1:3,]
xtabs(Freq~.,as.data.frame(UCBAdmissions))
xtabs(~cyl+am,mtcars,subset=mpg>20)
xtabs(~mtcars$cyl)
summary(warpbreaks); summary(ChickWeight); summary(CO2); summary(swiss); summary(longley); summary(LifeCycleSavings); summary(quakes); summary(attenu)
summary(MASS::Boston)
summary(MASS::survey)
head(CO2); CO2[CO2$conc==95,][1:2,]; levels(CO2$Plant); CO2$Plant[1:3]
summary(c(100001,100002,100003.5)); summary(rnorm(1)*0); summary(1e-20*1:3); summary(c(1L,NA))
summary(mtcars$mpg,digits=3); format(summary(mtcars$mpg)); print(summary(mtcars$disp),digits=7)
summary(mtcars[1:3],digits=7)
options(digits=4); summary(mtcars[1:3]); summary(mtcars$disp); head(swiss); prop.table(t); options(digits=7)
print(summary(iris),digits=2)
summary(iris)[,1]
sapply(iris,summary)
summary(iris$Species=="setosa")
summary(iris[,1:2]>3)
summary(list(a=NULL,b=sum,c=iris))
summary(as.character(1:3))
summary(array(1:8,c(2,2,2)))

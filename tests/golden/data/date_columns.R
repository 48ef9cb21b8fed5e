# Dates stay dates through summaries, groups, binding and assignment.
d <- data.frame(day=as.Date("2024-01-30")+c(0,3,3,40,NA), y=c(1,2,3,4,5.5), g=c("a","b","a","b","a"))
d
summary(d)
summary(d$day)
summary(d$day[1:3])
table(d$day)
factor(d$day)
tapply(d$y,d$day,sum)
aggregate(y~day,d,sum)
aggregate(day~g,d,min)
split(d$day,d$g)
as.matrix(d)
rbind(d,list("2024-05-05",1,"z"))
e <- d; e[2,"day"] <- "2020-02-02"; e[7,"y"] <- 1; e
merge(d,d,by="day")
cut(d$day[1:4],"month")
data.frame(x=d$day-d$day[1])
summary(data.frame(x=d$day-d$day[1]))
unique(d["day"])
ave(d$day[1:4],d$g[1:4])
d[order(d$day,decreasing=TRUE),]
summary(d$day-d$day[1])

set.seed(1)
fit <- kmeans(iris[1:12, 1:2], 2)
fit
head(fitted(fit), 3)
for (algorithm in c("Hartigan-Wong", "Lloyd", "MacQueen")) {
  for (k in c(1, 2, 3, 5, 8)) {
    fit <- kmeans(quakes[1:4], k, iter.max = 200, algorithm = algorithm)
    cat(algorithm, fit$size, format(fit$tot.withinss), fit$iter, "\n")
  }
}
kmeans(scale(USArrests), 4, nstart = 20)$centers
kmeans(rep(1:4, 5), 4)$size
kmeans(faithful, faithful[1:2, ])$withinss

distances <- dist(USArrests[1:9, ])
hclust(distances)
for (method in c("ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid")) {
  tree <- hclust(distances, method)
  cat(method, tree$merge, tree$order, format(tree$height), "\n")
  cat(hclust(dist(expand.grid(1:3, 1:4)), method)$merge, "\n")
}
tree <- hclust(distances)
cutree(tree, 3)
cutree(tree, 2:3)
cutree(tree, h = c(50, 100))
cor(cophenetic(tree), distances)
table(cutree(hclust(dist(iris[1:4]), "average"), 3), iris$Species)
pdf(NULL)
plot(tree)
print(rect.hclust(tree, k = 3, which = 2:3))

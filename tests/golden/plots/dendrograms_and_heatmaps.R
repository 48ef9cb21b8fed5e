pdf(NULL)
tree <- as.dendrogram(hclust(dist(USArrests[1:6, ])))
tree
tree[[1]]
tree[[2]][[1]]
order.dendrogram(tree)
labels(rev(tree))
c(nobs(tree), attr(tree, "midpoint"), attr(rev(tree), "midpoint"))
order.dendrogram(reorder(tree, 6:1))
c(is.leaf(tree), is.leaf(as.dendrogram(hclust(dist(1:2)))[[1]]))
plot(tree, horiz = TRUE)
round(par("usr"), 2)

str(heatmap(as.matrix(mtcars[1:8, 1:5]), scale = "column", RowSideColors = rainbow(8)))
heatmap(cor(mtcars), symm = TRUE, main = "Correlations")$colInd
heatmap(cor(mtcars[1:3]), Rowv = NA, Colv = NA)$rowInd
par("mfrow", "mar")

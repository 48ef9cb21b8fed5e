# Long enough for threads, tiles and counting sorts, and checked against plainer ways to the answer.
n <- 140000
few <- seq_len(n) %% 7L
close <- c(-1e300, 1 + (seq_len(n - 1) * 7919) %% 1000 * 2^-52)
fingerprint <- function(x) sprintf("%.0f", sum(x * (seq_along(x) %% 101)))
fingerprint(order(few)); fingerprint(order(close)); fingerprint(order(few, close, decreasing = TRUE))
identical(sort(close), close[order(close)]); fingerprint(rank(close)); fingerprint(which(few > 4))
fingerprint(ifelse(few > 2, c(1, 2, 3), few)); range(few); which.max(close); sum(few > 0)
m <- matrix(as.numeric(few), 350)
identical(t(m), matrix(m, 400, byrow = TRUE)); fingerprint(t(m)); fingerprint(rowSums(m)); fingerprint(colSums(m))
fingerprint(outer(1:400, 1:350)); fingerprint(round(scale(m) * 10))

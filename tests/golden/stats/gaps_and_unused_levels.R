# A level that one variable never takes still has its row or column.
before <- factor(c("a", "a", "b", "b", "a", "b", "a"), levels = c("a", "b", "c"))
after <- factor(c("a", "c", "c", "a", "c", "c", "c"), levels = c("a", "b", "c"))
mcnemar.test(before, after)
fisher.test(before, after)
none <- factor(rep("no", 5), levels = c("no", "yes"))
most <- factor(c("no", "yes", "yes", "yes", "yes"))
mcnemar.test(none, most)
fisher.test(none, most)$p.value
suppressWarnings(chisq.test(before, after))$parameter

# No pair of known values is one or two apart.
gappy <- c(1, NA, NA, 2, NA, NA, 7)
acf(gappy, na.action = na.pass, plot = FALSE)

median(c(-Inf, Inf))
median(numeric(0))
princomp(covmat = list(cov = cov(cars), n.obs = 50))$sdev

# Is US life expectancy higher in years of high unemployment? This follows chapter 3 of Edward
# Ionides's notes for STATS 401 at the University of Michigan.
#
#   betahat examples/life_expectancy.R FOLDER
#
# FOLDER holds the chapter's life_expectancy.txt and unemployment.csv.

folder <- commandArgs(trailingOnly = TRUE)
if (length(folder) > 0) {
  life <- read.table(file.path(folder[1], "life_expectancy.txt"), header = TRUE)
  monthly <- read.csv(file.path(folder[1], "unemployment.csv"), comment.char = "#")
  jobs <- data.frame(Year = monthly$Year, rate = rowMeans(monthly[month.abb]))
} else {
  cat("The chapter's two data files are published at https://ionides.github.io/401f18/03/.\n",
      "Give the folder that holds them as an argument to get the chapter's figures.\n",
      "What follows uses SIMULATED stand-ins, and says nothing about the real world.\n\n", sep = "")
  set.seed(401)
  jobs <- data.frame(Year = 1948:2015, rate = 5.8 + 1.5 * sin(1:68 / 1.7) + rnorm(68, sd = 0.8))
  life <- data.frame(Year = jobs$Year,
                     Total = 67 + 0.18 * (1:68) + 0.13 * jobs$rate + rnorm(68, sd = 0.5))
}

# Both series drift over the decades. What is compared is how each departs from its own trend.
L_detrended <- resid(lm(Total ~ Year, life))[life$Year %in% jobs$Year]
U_detrended <- resid(lm(rate ~ Year, jobs))

cat("By lm:\n")
fit <- lm(L_detrended ~ U_detrended)
coef(fit)

cat("\nBy the formula:\n")
X <- cbind(U_detrended, intercept = 1)
solve(t(X) %*% X) %*% t(X) %*% L_detrended

cat("\nThe design matrix has", nrow(X), "rows, and begins:\n")
head(X)

cat("\nThe first fitted values, both ways:\n")
projected <- X %*% solve(t(X) %*% X) %*% t(X) %*% L_detrended
rbind(lm = unname(fitted(fit)[1:2]), formula = projected[1:2])

plot(L_detrended ~ U_detrended, xlab = "unemployment above its trend (%)",
     ylab = "life expectancy above its trend (years)")
lines(U_detrended, projected, col = "blue")
abline(fit, lty = "dotted", col = "red", lwd = 2)

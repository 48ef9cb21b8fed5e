library(tidyverse)
figures <- map_df(iris[1:3], summary, .id = "v")
figures
map_df(mtcars[c("am", "gear")], table)
figures %>% filter(Mean > 3.5) %>% arrange(Median) %>% select(v, Mean)
figures %>% transmute(range = Max. - Min.)
as.data.frame(figures)
overall <- c(Accuracy = 0.5, Kappa = 0.1, AccuracyLower = 0.2, AccuracyUpper = 0.8,
             AccuracyNull = 0.6, AccuracyPValue = 0.7, McnemarPValue = 0.9)
by_class <- c(Sensitivity = 0.1, `Pos Pred Value` = 0.2, F1 = 0.3)
confusion <- structure(list(positive = "a", overall = overall, byClass = by_class),
                       class = "confusionMatrix")
broom::tidy(confusion)
broom::tidy(confusion, by_class = FALSE)
confusion$byClass <- rbind(`Class: x` = by_class, `Class: b` = 2 * by_class)
broom::tidy(confusion)

library(tidyverse)
read <- read_csv("a,b,g\n1,2,x\n3,NA,y\n", show_col_types = FALSE)
steps <- list(
  mutate = ~ mutate(.x, z = 1), select = ~ select(.x, a), rename = ~ rename(.x, z = a),
  filter = ~ filter(.x, a > 1), distinct = distinct, drop_na = drop_na, na.omit = na.omit,
  gather = ~ gather(.x, k, v, a, b), unite = ~ unite(.x, h, a, b),
  regrouped = ~ ungroup(group_by(.x, g))
)
map_lgl(steps, ~ "spec" %in% names(attributes(as_mapper(.x)(read))))
str(mutate(read, z = 1))
mutate(anova(lm(dist ~ speed, cars)), share = `Sum Sq` / sum(`Sum Sq`))

named <- as_tibble(mtcars[1:2, 1:2], rownames = NA)
mutate(named, k = 1)
filter(named, mpg > 0)

coded <- tibble(f = C(gl(2, 1), contr.sum))
contrasts(bind_rows(coded, coded)$f)
names(attributes(broom::augment(lm(Ozone ~ Wind, airquality)))) |> sort()

dummy.coef(lm(mpg ~ wt + poly(disp, 2), mtcars))
naprint(1:3)
naprint(lm(Ozone ~ Wind, airquality)$na.action)

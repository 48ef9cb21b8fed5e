library(ggplot2)
library(scales)
p <- ggplot(head(cars, 4), aes(speed, dist, colour = factor(speed))) + geom_point()
square <- trans_new("square", function(x) x^2, sqrt)
layer_data(p + scale_y_continuous(transform = square))$y
layer_data(p + scale_y_continuous(transform = trans_new("root", function(x) x^(1 / 3), function(x) x^3)))$y
layer_data(p + scale_y_continuous(transform = boxcox_trans(0.5)))$y
layer_data(p + discrete_scale("colour", palette = rainbow))$colour
layer_data(p + scale_discrete_manual("colour", values = c("red", "blue")))$colour
layer_scales(p)$y$range$range
trans_breaks("log10", function(x) 10^x)(c(1, 1e4))
trans_format("log10", math_format(10^.x))(c(10, 100))
label_log()(c(10, 1000))
unit_format(unit = "km", scale = 1e-3)(c(2000, 4000))
straight <- geom_smooth(method = "gam", formula = y ~ x, n = 3)
round(layer_data(ggplot(cars, aes(speed, dist)) + straight)[c("y", "ymin")], 4)
gridExtra::arrangeGrob(p, p, p, ncol = 2)
flip_data(data.frame(x = 1, ymin = 2), has_flipped_aes(cars, list(orientation = "y")))

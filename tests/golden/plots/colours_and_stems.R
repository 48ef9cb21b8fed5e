# Colours by name, by channel and from palettes; stem-and-leaf displays.
length(colors()); col2rgb(c(a = "tomato", b = "#00FF0080"), alpha = TRUE)
hsv(0.5, 0.5, 0.5); hcl(c(0, 120)); adjustcolor(2:3, 0.5); gray(0.5, 1)
rainbow(3); heat.colors(5); terrain.colors(4); topo.colors(4); cm.colors(4); gray.colors(3)
for (name in c("viridis", "YlOrRd", "Blue-Red", "Dark 3")) print(hcl.colors(5, name))
colorRampPalette(c("red", "white", "blue"))(4); colorRamp(c("red", "blue"))(0.3)
palette("R3"); palette(); palette("default")
stem(cars$dist); stem(faithful$eruptions); stem(c(-12, -3, 0, 4, 15, 22), scale = 2)

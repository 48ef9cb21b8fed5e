library(kableExtra)
d <- data.frame(a = c("x", "x", "y"), b = c(1.5, 2, 30), c_d = 1:3)
booked <- kable(d, "latex", booktabs = TRUE)
ruled <- kable(d, "latex")
captioned <- kbl(d, "latex", booktabs = TRUE, caption = "Cap")
long <- kable(d, "latex", booktabs = TRUE, longtable = TRUE, caption = "Cap")

kable_styling(ruled, latex_options = c("striped", "hold_position"), stripe_color = "red")
kable_styling(booked, full_width = TRUE) %>% column_spec(1, width = "1in")
kable_styling(captioned, full_width = TRUE, latex_options = "HOLD_position")
kable_styling(captioned, position = "left", latex_options = "hold_position")
kable_styling(booked, position = "left", font_size = 8)
kable_styling(booked, position = "float_right")
kable_styling(booked, latex_options = "scale_down", font_size = 7)
kable_styling(long, latex_options = "repeat_header", font_size = 7)
landscape(booked)

row_spec(booked, 0:1, bold = TRUE, italic = TRUE, color = "red", background = "#D7261E", font_size = 8)
row_spec(ruled, 2, hline_after = TRUE)
column_spec(ruled, 2:3, width = "2cm", bold = TRUE, border_right = TRUE)
column_spec(booked, 2, color = c("red", "blue", "green"))
cell_spec(c("a_b", "c"), "latex", bold = TRUE, background = "#aabbcc", font_size = 8, align = "c")

add_header_above(ruled, c(" ", G_1 = 2), bold = TRUE)
add_header_above(booked, c(A = 1, G = 2), line = FALSE) %>% add_header_above(c(T = 3))
pack_rows(ruled, "G", 2, 3)
pack_rows(booked, index = c(A = 2, B = 1), italic = TRUE, bold = FALSE, hline_after = TRUE)
kbl(head(cars, 7), "latex", booktabs = TRUE) %>% pack_rows("Slow", 1, 2) %>% add_indent(7)
collapse_rows(booked, 1)
collapse_rows(ruled, 1, valign = "top", latex_hline = "major")

footnote(booked, general = "Under 5%", number = c("a", "b"), symbol = c("d", "e"))
footnote(booked, general = c("g", "h"), footnote_as_chunk = TRUE, title_format = "bold")
footnote(captioned, general = "g", alphabet = "a", threeparttable = TRUE)
add_footnote(ruled, c("a_1", "b"))
add_footnote(captioned, "a", notation = "number", threeparttable = TRUE)
c(footnote_marker_symbol(1), footnote_marker_number(1, "latex"), footnote_marker_alphabet(2))

captioned %>%
  kable_styling(latex_options = c("striped", "hold_position")) %>%
  add_header_above(c(" " = 1, Sizes = 2)) %>%
  row_spec(0, bold = TRUE) %>%
  column_spec(1, italic = TRUE) %>%
  add_footnote("All at once", notation = "symbol")
suppressWarnings(row_spec(kable(d, "simple"), 1, bold = TRUE))
kable(d, "latex", booktabs = TRUE, col.names = NULL) %>%
  kable_styling(latex_options = "striped", stripe_index = 2) %>%
  row_spec(1, bold = TRUE)
add_header_above(booked, c(" ", "$\\\\beta$" = 2), escape = FALSE)

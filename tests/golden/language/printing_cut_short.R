# max cuts a long row too, and a table of one dimension.
print(matrix(1:30, 1), max = 10)
print(matrix(1:30, 3), max = 9)
print(matrix(1:30, 3), max = 10)
print(table(1:5), max = 2)
print(table(1:3), max = 2)

# GNU R 4.5 saved these files: compact vectors, Latin-1, byte code, promises and a cycle.
saved <- readRDS("plain.rds")
saved$data
saved$scaled(2); saved$total(4); saved$sum(1:3)
identical(saved$env, saved$env$self)
load("version2.RData")
for (other in list(o, readRDS("ascii.rds"), readRDS("xz.rds"))) print(identical(other$data, saved$data))
saveRDS(readRDS("plain.rds"), "again.rds", compress = "xz")
again <- readRDS("again.rds")
identical(again$data, saved$data); again$scaled(2); again$total(4); again$sum(1:3)

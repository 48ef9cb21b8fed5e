# Writes sets/NAME.rds for each data set of a package. Run it with GNU R, in the folder that declares
# the sets: Rscript export.R datasets
package <- commandArgs(trailingOnly = TRUE)
for (name in sub(" .*", "", data(package = package)$results[, "Item"])) {
  set <- getExportedValue(package, name)
  if (!name %in% c("SP500", "sunspot.month", "sunspot.m2014")) {
    file <- gzfile(file.path("sets", paste0(name, ".rds")), "wb", compression = 9)
    saveRDS(set, file, version = 2)
    close(file)
  }
}

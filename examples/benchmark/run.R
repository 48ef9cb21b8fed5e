# Times betahat beside GNU R on the workloads in this folder. From the top of the repository:
#
#   Rscript examples/benchmark/run.R target/release/betahat [PREFIX] [SCALE]
#
# PREFIX picks workloads by name, such as `fit`. SCALE multiplies the `n` that a setup begins with.

given <- commandArgs(trailingOnly = TRUE)
betahat <- normalizePath(given[1])
prefix <- if (length(given) > 1) given[2] else ""
scale <- if (length(given) > 2) as.numeric(given[3]) else 1

# The files use little of TOML: tables, and strings between single quotes or three of them.
read_workloads <- function(file) {
  tables <- strsplit(paste(readLines(file), collapse = "\n"), "\n\n[", fixed = TRUE)[[1]][-1]
  string <- function(table, key) {
    found <- regexec(paste0("(?s)\n", key, " = ('''|')(.*?)\\1"), table, perl = TRUE)
    regmatches(table, found)[[1]][3]
  }
  workloads <- lapply(tables, function(table) c(string(table, "setup"), string(table, "code")))
  setNames(workloads, sub("(?s)].*", "", tables, perl = TRUE))
}

harness <- "set.seed(1)
%s
.work <- function() {
%s
}
.best <- Inf
for (.run in 1:3) {
  .start <- as.numeric(Sys.time())
  .answer <- .work()
  .best <- min(.best, as.numeric(Sys.time()) - .start)
}
cat(sprintf('%%.12g', c(.best, .answer)))"

measure <- function(program, workload) {
  setup <- sub("^\\s*n <- ([0-9.e]+)", paste("n <- \\1 *", scale), workload[1])
  script <- tempfile(fileext = ".R")
  writeLines(sprintf(harness, if (is.na(setup)) "" else setup, workload[2]), script)
  printed <- scan(text = system2(program, script, stdout = TRUE, stderr = FALSE), quiet = TRUE)
  list(ms = 1000 * printed[1], answer = printed[-1])
}

files <- Sys.glob("examples/benchmark/*.toml")
workloads <- do.call(c, lapply(files, read_workloads))
cat(sprintf("%-32s %10s %10s %8s\n", "ms", "betahat", "GNU R", "ratio"))
ratios <- sapply(names(workloads)[startsWith(names(workloads), prefix)], function(name) {
  ours <- measure(betahat, workloads[[name]])
  theirs <- measure(file.path(R.home("bin"), "Rscript"), workloads[[name]])
  agree <- isTRUE(all.equal(ours$answer, theirs$answer, tolerance = 1e-6))
  cat(sprintf("%-32s %10.1f %10.1f %8.2f%s\n", name, ours$ms, theirs$ms, theirs$ms / ours$ms,
              if (agree) "" else "  the answers differ"))
  theirs$ms / ours$ms
})
cat(sprintf("geometric mean: %.2f times GNU R\n", exp(mean(log(ratios)))))

# Prints the digits that R's lm gets right on the NIST sets, for nist.test.ts: Rscript nist.R FOLDER
degrees <- c(Norris = 1, Pontius = 2, NoInt1 = 1, NoInt2 = 1, Filip = 10, Longley = 1, Wampler1 = 5, Wampler2 = 5, Wampler3 = 5, Wampler4 = 5, Wampler5 = 5)
digits <- function(value, certified) min(15, -log10(abs(value - certified) / ifelse(certified == 0, 1, abs(certified))))
for (name in names(degrees)) {
  lines <- readLines(file.path(commandArgs(TRUE), paste0(name, ".dat")))
  certified <- read.table(text = grep("^ +B[0-9]+ ", lines, value = TRUE))
  data <- read.table(text = lines[-(1:60)])
  X <- if (name == "Longley") as.matrix(data[-1]) else poly(data[[2]], degrees[[name]], raw = TRUE)
  # With the default tolerance, lm drops a term of Filip.
  model <- if (startsWith(name, "NoInt")) lm(data[[1]] ~ X - 1) else lm(data[[1]] ~ X, tol = 1e-10)
  table <- suppressWarnings(coef(summary(model)))
  cat(sprintf("%s %.2f %.2f\n", name, digits(table[, 1], certified[[2]]), digits(table[, 2], certified[[3]])))
}

# A pattern for a table of your own: is the subject worth a kernel of its own?
# It expects tickets.csv, with the columns subject, body and queue, in the
# folder above this file.
title: Support tickets
data:
  train: ../tickets.csv
  text_column: body
  label_column: queue
  test_share: 0.25
kernel:
  - default
  - norm(words(1..2, weight=tfidf))
  - norm(words(1..2, weight=tfidf)) + field("subject", norm(words(1, weight=tfidf)))
c: [1, 4]
metric: macro_f1   # small queues count as much as large ones

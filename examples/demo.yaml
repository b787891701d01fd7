# Which kernel suits the embedded corpus? This needs no data of yours:
#
#   doccls experiment examples/demo.yaml -o results
title: Kernels on the embedded corpus
data:
  demo: true
kernel:
  - default
  - norm(words(1, weight=tfidf))
  - norm(words(3, weight=tfidf))
  - norm(chars(2..5, inword=true, weight=tfidf))
  - gaussian(norm(words(1..2, weight=tfidf)), sigma=1)
c: [1, 4]
validation:
  folds: 5
seed: [1, 2]
learning_curve: [0.25, 0.5, 1]

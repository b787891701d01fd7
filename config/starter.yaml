# An experiment for doccls. It runs as it is:
#
#   doccls experiment --init > experiment.yaml
#   doccls experiment experiment.yaml -o results
#
# Then open results/report.html. For completion and checks in an editor, save
# `doccls experiment --schema` as schema.json and keep the next line.
# yaml-language-server: $schema=schema.json

title: Words, phrases or characters?

# Every candidate is tried on every data set. Paths are relative to this file.
data:
  - demo: true            # the small embedded corpus
  # - name: tickets
  #   train: tickets.csv  # a table, or a folder or archive of class folders
  #   test: recent.csv    # read only once the winner is chosen
  #   test_share: 0.2     # in place of test: set this share of train aside
  #   group_column: user  # never split one user's documents
  #   text_column: body
  #   label_column: queue

# The candidates are all combinations of kernel, learner, loss and c.
# A single value may stand for a list.
kernel:
  - default               # what `doccls train` picks when given no kernel
  - norm(words(1, weight=tfidf))
  - norm(words(1..3, weight=tfidf))
  - norm(chars(2..5, inword=true, weight=tfidf))
learner: [svm, perceptron]
loss: squared-hinge       # or hinge; for the SVM only
c: [0.5, 2, 8]            # for the SVM only

# Candidates are compared on the training data alone. Splits are stratified,
# and keep duplicates on one side.
validation:
  folds: 5                # or, for one split: holdout: 0.2
metric: accuracy          # or macro_f1, roc_auc, average_precision, recall_at_3...
seed: 1                   # each further seed repeats it all with other splits

# Try each candidate again with these shares of the training documents.
learning_curve: [0.25, 0.5, 1]

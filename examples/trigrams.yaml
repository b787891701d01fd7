# Are word trigrams better than single words? docs/experiments.md has the answer.
#
# The corpora are not part of doccls. Point the paths at your own copies:
#   20news  20 Newsgroups (Ken Lang; split by date by Jason Rennie)
#   imdb    Large Movie Review Dataset (Maas et al. 2011)
#   c50     Reuter_50_50 (Zhi Liu, from Reuters RCV1)
title: Are word trigrams better than single words?
data:
  - name: 20news
    train: ../../shared/corpora/20news/train.tar.gz
    test: ../../shared/corpora/20news/test.tar.gz
  - name: imdb
    train: ../../shared/corpora/imdb/train.jsonl.gz
    test: ../../shared/corpora/imdb/test.jsonl.gz
  - name: c50
    train: ../../shared/corpora/c50/train.tar.gz
    test: ../../shared/corpora/c50/test.tar.gz
kernel:
  # Words alone, trigrams alone, their sum, and the sum with bigrams too.
  - norm(words(1, weight=tfidf))
  - norm(words(3, weight=tfidf))
  - norm(norm(words(1, weight=tfidf)) + norm(words(3, weight=tfidf)))
  - norm(words(1..3, weight=tfidf))
  # Non-linear kernels on top of the sum.
  - poly(norm(norm(words(1, weight=tfidf)) + norm(words(3, weight=tfidf))), degree=2, c=1)
  - gaussian(norm(norm(words(1, weight=tfidf)) + norm(words(3, weight=tfidf))), sigma=1)
learner: [svm, perceptron]
c: 4
validation:
  holdout: 0.2
memory: 3GB   # all kernel rows of imdb, so that none is computed twice

description: Papers that are cited together, labelled with their conferences
credit: Tsitsulin et al. 2018
edges: academic_confs.mat
files:
  academic_confs.mat:
    url: http://tsitsul.in/pub/academic_confs.mat
    by_hand: true  # No hash is published.

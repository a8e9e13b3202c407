description: Contacts of Flickr users, labelled with their groups
credit: Tang and Liu 2009
edges: flickr.mat
train_fraction: 0.05
files:
  flickr.mat:
    url: https://raw.githubusercontent.com/thunlp/OpenNE/78eda10eee0fb060f831de4f449a60c6095fa8a1/data/Flickr/flickr.mat
    git_blob: 9efe3128d64082703ccbacec92a56f07ee7aeb67

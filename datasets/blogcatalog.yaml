description: Friendships of bloggers, labelled with their interests
credit: Tang and Liu 2009; Zafarani and Liu 2009
edges: blogcatalog.mat
files:
  blogcatalog.mat:
    url: https://raw.githubusercontent.com/phanein/deepwalk/6e6dff245e4692e9bea47e9017c1034e51afbf29/example_graphs/blogcatalog.mat
    sha256: d4f4fb89ce1ccd4b7e2a183386c000773cc9362cc61f1be5b246a6d9c259da8f

description: Co-authors in computer science, labelled with their fields
credit: DBLP; Gurukar et al. 2022
edges: dblp.mat
files:
  dblp.mat:
    url: https://app.box.com/s/wbj3zafd61ymp2uechr4oh6jsu6n7nry
    by_hand: true  # A folder, which holds the graph among the data for node classification.

Creator "igraph"
Version 1
# A comment.
graph
[
  directed 0
  node [ id 0 name "ann" club "x" graphics [ x 1.5 Line [ point [ x 1 ] ] ] ]
  node [ id 1 name "bé &amp; <co>" ]
  node [ id 2 name "cy" club "y" ]
  edge [ source 1 target 0 weight 2 ]
  edge [ source 2 target 1 weight 5e-1 ]
]

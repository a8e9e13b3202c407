graph [
  node [
    id 0
    label "ann"
    club "x"
  ]
  node [
    id 1
    label "b&#233; &#38; <co>"
  ]
  node [
    id 2
    label "cy"
    club "y"
  ]
  edge [
    source 0
    target 1
    weight 2.0
  ]
  edge [
    source 1
    target 2
    weight 0.5
  ]
]

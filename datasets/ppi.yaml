description: Interactions of human proteins, labelled with biological states
credit: Breitkreutz et al. 2007 (BioGRID); Grover and Leskovec 2016
edges: Homo_sapiens.mat
files:
  Homo_sapiens.mat:
    url: https://raw.githubusercontent.com/eXascaleInfolab/NodeSketch/48dca4c136fd925137183757fa7a8527f030955d/graphs/Homo_sapiens.mat
    sha256: 8a32b88b0576276f02d7aaa3fd282e8617a3e6db8d39abb6212a283363bf1183

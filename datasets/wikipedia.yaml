description: Words that occur together in Wikipedia, labelled with parts of speech
credit: Mahoney 2011; Grover and Leskovec 2016
edges: POS.mat
files:
  POS.mat:
    url: https://raw.githubusercontent.com/thunlp/OpenNE/78eda10eee0fb060f831de4f449a60c6095fa8a1/data/Wikipedia/POS.mat
    sha256: b40977b48dec1d5016af0f6d5d2bce6f1c1037ccab948c2bbe324cea16754835

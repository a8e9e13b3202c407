description: Who trusts whom on a site of consumer reviews
credit: Richardson et al. 2003; SNAP; the SuiteSparse collection
edges: soc-Epinions1.mat
directed: true
drop_isolated: true  # The matrix has nine rows for ids that are not in use.
files:
  soc-Epinions1.mat:
    url: https://raw.githubusercontent.com/airoldilab/SAS/3ea0256ff23e6eab42281feea594310caf7ad29a/data/soc-Epinions1.mat
    sha256: ecfc2478e043ed7267567b14c4ded41f22f712883ffc60405629f89ad004f11a

description: Citations among papers in computer science, with their words and topics
credit: Giles et al. 1998; Sen et al. 2008; Shchur et al. 2018
edges: citeseer.npz
directed: false
files:
  citeseer.npz:
    url: https://raw.githubusercontent.com/shchur/gnn-benchmark/1e72912a0810cdf27ae54fd589a3b43358a2b161/data/npz/citeseer.npz
    sha256: 280278b21b434c047922e8389518861416fb3ad39389c27865ff0e6bbb0aaab7

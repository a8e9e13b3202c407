description: Citations among papers on machine learning, with their words and topics
credit: McCallum et al. 2000; Sen et al. 2008; Shchur et al. 2018
edges: cora.npz
directed: false
files:
  cora.npz:
    url: https://raw.githubusercontent.com/shchur/gnn-benchmark/1e72912a0810cdf27ae54fd589a3b43358a2b161/data/npz/cora.npz
    sha256: 068e22d90c3849b4057dfb05851741428992af058efcd4e7ebb4186f3d581de2

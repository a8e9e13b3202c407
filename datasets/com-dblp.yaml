description: Co-authors in computer science, with overlapping communities by venue
credit: Yang and Leskovec 2012; SNAP; CDlib
edges: dblp.csv.gz
labels: dblp.json.gz
files:
  dblp.csv.gz:
    url: https://raw.githubusercontent.com/GiulioRossetti/cdlib_datasets/ab0c4710a2303ba39dae278cb452fe10c4e75f64/networks/dblp.csv.gz
    sha256: 6b64a23e60083fa52d64320a2cd4366ff1b33d8a89ac4fa1b30f159e88c1730c
  dblp.json.gz:
    url: https://raw.githubusercontent.com/GiulioRossetti/cdlib_datasets/ab0c4710a2303ba39dae278cb452fe10c4e75f64/ground_truth/dblp.json.gz
    optional: true
    sha256: ca7dba98bd3bdc76999fd2991d1667b7b531e8bac777986247a8dcac302c085d

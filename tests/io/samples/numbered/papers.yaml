edges: &file papers.cites.tab
labels: labels.csv
columns: [source, target]
name: *file

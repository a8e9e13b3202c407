"""A variational graph autoencoder with PyTorch Geometric. Needs: pip install torch_geometric"""

from typing import Any

import numpy as np
import torch

import nebench

# PyTorch has dropped this, and PyG 2.8 applies it only to helpers that are not used here.
torch.jit.script = lambda function: function
from torch_geometric.nn import VGAE, GCNConv  # noqa: E402


def embed(
    adjacency: Any, features: Any, dim: int = 128, hidden: int = 256, epochs: int = 200
) -> nebench.Result:
    edges = torch.from_numpy(np.array(adjacency.nonzero())).long()
    x = torch.from_numpy(features.astype(np.float32).toarray())
    shapes = [(x.shape[1], hidden), (hidden, dim), (hidden, dim)]
    layers = torch.nn.ModuleList(GCNConv(*shape, cached=True) for shape in shapes)

    def encode() -> tuple[Any, Any]:
        h = layers[0](x, edges).relu()
        return layers[1](h, edges), layers[2](h, edges)

    model = VGAE(layers)
    optimiser = torch.optim.Adam(model.parameters(), lr=0.01, fused=True)
    for epoch in range(epochs):
        mean, log = encode()
        loss = model.recon_loss(model.reparametrize(mean, log), edges)
        loss = loss + model.kl_loss(mean, log) / len(x)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        nebench.progress(epoch / epochs)
        nebench.report("loss", loss.item())

    z = encode()[0].detach()
    return nebench.Result(z, score_pairs=lambda sources, targets: (z[sources] * z[targets]).sum(1))

"""Low-rank changes to frozen linear layers (Hu et al. 2021): cheap to train, small to store, free once merged."""

from torch import Tensor, nn, no_grad


class LowRank(nn.Module):
    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base.requires_grad_(False)
        self.narrow = nn.Linear(base.in_features, rank, bias=False)
        self.widen = nn.Linear(rank, base.out_features)
        for parameter in self.widen.parameters():
            nn.init.zeros_(parameter)

    def forward(self, x: Tensor) -> Tensor:
        return self.base(x) + self.widen(self.narrow(x))


def adapt(module: nn.Module, rank: int) -> None:
    for parent in list(module.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, LowRank(child, rank))


@no_grad()
def merge(module: nn.Module) -> None:
    for parent in list(module.modules()):
        for name, child in parent.named_children():
            if isinstance(child, LowRank):
                child.base.weight.addmm_(child.widen.weight, child.narrow.weight)
                child.base.bias.add_(child.widen.bias)
                setattr(parent, name, child.base)

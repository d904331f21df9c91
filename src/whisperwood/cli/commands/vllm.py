"""`whisperwood vllm`."""

import math
from pathlib import Path
from typing import Annotated

import typer

from whisperwood.cli.councils import CouncilOption, shown_progress
from whisperwood.support.errors import BadInputError
from whisperwood.support.text import one_line


def vllm(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")],
    council: CouncilOption = "grand",
    gpu_gb: Annotated[float, typer.Option(metavar="N", help="The memory of each graphics card.")] = 24,
    host: Annotated[
        str, typer.Option(metavar="NAME", help="The servers' machine, as the game reaches it.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=1, max=65_400, help="The first port.")] = 8000,
    modal: Annotated[
        bool, typer.Option("--modal", help="Also write an app for Modal's rented GPUs.")
    ] = False,
) -> None:
    """Write a Compose file and a script that serve a council on vLLM, and the council that points at them."""
    from whisperwood.councils.file import read_council
    from whisperwood.councils.writing import write_vllm

    if not 0 < gpu_gb < math.inf:
        raise BadInputError("--gpu-gb should be a number of gigabytes above 0")
    with shown_progress() as report:
        services = write_vllm(
            read_council(council), out.expanduser(), report, card=gpu_gb, host=host, port=port, modal=modal
        )
    for service in services:
        print(
            one_line(f"port {service.port}: {service.served_as}, {service.share:.0%} of card {service.card}")
        )
    cards = 1 + max(service.card for service in services)
    print(
        f"\nThis takes {cards} card{'s' * (cards > 1)} of {gpu_gb:g} GB. Set VLLM_API_KEY to a secret, then:"
    )
    print(f"  docker compose -f {out / 'compose.yaml'} up --wait    (or: {out / 'serve.sh'})")
    print(f"  whisperwood doctor --council {out / 'council.toml'}")
    if modal:
        print(f"Or on Modal:\n  modal deploy {out / 'modal_app.py'}")
        print(f"  python {out / 'modal_app.py'} > {out / 'modal.toml'}")

"""A plan as a Modal app. Each model rents its own card, so an idle one costs nothing while another plays."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from whisperwood.serving.vllm.launchers import IMAGE
from whisperwood.serving.vllm.plan import USABLE_SHARE, Service
from whisperwood.support.errors import BadInputError

KEY_VARIABLE = "MODAL_PROXY_TOKEN"

_GIGABYTES = {"L4": 24, "L40S": 48, "H100": 80, "H200": 141}
_PORT = 8000

_START = f'''\
"""A Whisperwood council on Modal. Only a request with a proxy token of your workspace is let in.

modal deploy modal_app.py
python modal_app.py > modal.toml    # the council, with the addresses that Modal gave
"""

import subprocess
from pathlib import Path

import modal

HERE = Path(__file__).parent
app = modal.App("whisperwood")
# vLLM's own image has nvcc. Modal looks for `python`, and runs its own entry point.
image = modal.Image.from_registry(
    {IMAGE!r}, setup_dockerfile_commands=["RUN ln -sf $(command -v python3) /usr/bin/python"]
).entrypoint([])
hub = modal.Volume.from_name("whisperwood-hub", create_if_missing=True)


def server(name, gpu, files, folder=None):
    own = image.workdir("/council")
    for file in files:
        own = own.add_local_file(HERE / file, f"/council/{{file}}")
    return app.server(
        name=name,
        image=own.add_local_dir(folder, "/model") if folder else own,
        gpu=gpu,
        port={_PORT},
        volumes={{"/root/.cache/huggingface": hub}},
        startup_timeout=1800,
        scaledown_window=600,
        max_containers=1,
    )
'''

_SERVER = """

@server({name!r}, {gpu!r}, {files!r}, {folder!r})
class Server{number}:
    @modal.enter()
    def start(self):
        self.process = subprocess.Popen({command!r})

    @modal.exit()
    def stop(self):
        self.process.terminate()
"""

_END = """

if __name__ == "__main__":
    council = {council!r}
    for name in {names!r}:
        url = modal.Server.from_name(app.name, name).get_url()
        council = council.replace(f"<address of {{name}}>", url.rstrip("/"))
    print(council)
"""


def address_to_come(service: Service) -> str:
    return f"<address of {service.name}>"


def _gpu(service: Service) -> str:
    for gpu, gigabytes in _GIGABYTES.items():
        if service.gigabytes <= gigabytes * USABLE_SHARE:
            return gpu
    raise BadInputError(f"--modal: {service.served_as} is too large for one {gpu}")


def modal_app(services: Sequence[Service], council: str) -> str:
    """`council` is the text of a council file, with an `address_to_come` placeholder for each server."""
    servers = []
    for number, service in enumerate(services, 1):
        folder = str(service.model) if isinstance(service.model, Path) else None
        alone = replace(service, port=_PORT, share=USABLE_SHARE)
        servers.append(
            _SERVER.format(
                name=service.name,
                gpu=_gpu(service),
                files=[file for file, make in service.files.items() if make() is not None],
                folder=folder,
                number=number,
                command=[
                    "vllm",
                    "serve",
                    *alone.arguments("/model" if folder else str(service.model), "0.0.0.0"),
                ],
            )
        )
    return "".join([_START, *servers, _END.format(council=council, names=[it.name for it in services])])

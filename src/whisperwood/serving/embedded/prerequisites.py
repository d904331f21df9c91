"""Whether llama.cpp can run on this machine at all. It is asked in a child process, since it may crash."""

import signal
import subprocess
import sys

from numpy._core._multiarray_umath import __cpu_features__ as cpu_features  # type: ignore[import-not-found]

from whisperwood.support.errors import BadInputError
from whisperwood.support.text import one_line

# This prints the instruction sets that the build uses, as in "AVX2 = 1 | FMA = 1".
_PROBE = (sys.executable, "-P", "-c", "import xllamacpp; print(xllamacpp.get_system_info())")
# The exit codes on POSIX and on Windows.
_ILLEGAL_INSTRUCTION = (-signal.SIGILL, 0xC000001D)


def check_runtime() -> None:
    probe = subprocess.run(_PROBE, stdin=subprocess.DEVNULL, capture_output=True)
    # A build may load without AVX2, and crash only when it first multiplies.
    lacking = b"AVX2 = 1" in probe.stdout and not cpu_features["AVX2"]
    if not (probe.returncode or lacking):
        return
    why = one_line(probe.stderr.decode(errors="replace").strip().rpartition("\n")[2], 240)
    if lacking or probe.returncode in _ILLEGAL_INSTRUCTION:
        why = "its standard build needs a processor with AVX2"
        cure = (
            "In a virtual machine, set the CPU type to host. Otherwise build it for this processor: "
            "https://github.com/xorbitsai/xllamacpp#build-from-source"
        )
    elif "DLL load failed" in why:
        cure = "Install Microsoft's Visual C++ runtime: https://aka.ms/vs/17/release/vc_redist.x64.exe"
    elif "libgomp" in why:
        cure = "Install OpenMP's runtime: libgomp1 on Debian and Ubuntu, libgomp on Fedora"
    else:
        cure = "Install any library that is named there, or install xllamacpp again"
    raise BadInputError(
        f"llama.cpp cannot run here: {why or f'exit code {probe.returncode}'}. {cure} "
        "(--council scripted, and models on a server, play without it)"
    )

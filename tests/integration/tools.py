"""The outside tools that integration tests use, by name and at pinned versions.

Each kit is installed on first use, outside the checkout, and kept for later runs. So no test skips
for want of a tool: it gets the tool or fails. To add one, add it to KITS.

    execute(program("actionlint"), "workflow.yml", cwd=folder)
    execute(torch_python("2.14"), "example.py")
    support.run("check", "timm", cwd=library("timm"))

Run tests with `make integration ONLY=test_NAME`, which lets them import tests/e2e/support.py too.
As a script, this installs the kits named, or all of them, and prints their folders.
"""

from __future__ import annotations

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

USER_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
CACHE = Path(os.environ.get("PICKLEPROOF_TOOLS") or USER_CACHE / "pickleproof-tools")
EXTENSION = Path(__file__).resolve().parents[2] / "editors" / "vscode"
TORCH_VERSIONS = ("2.14", "2.3")
TIMEOUT_SECONDS = 900
# A make that a test starts must not inherit the settings of the make that runs the tests.
MAKE_VARIABLES = ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "CC", "CFLAGS", "LDFLAGS", "WERROR")


def execute(
    *command: str | Path,
    cwd: Path | None = None,
    env: Mapping[str, str | Path] | None = None,
    status: int | None = 0,
) -> subprocess.CompletedProcess[str]:
    """Run a command with `env` added. Any exit status but `status` fails, unless that is None."""
    inherited = {name: value for name, value in os.environ.items() if name not in MAKE_VARIABLES}
    done = subprocess.run(
        command,
        cwd=cwd,
        env={**inherited, **{name: str(value) for name, value in (env or {}).items()}},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=TIMEOUT_SECONDS,
        check=False,
    )
    if status is not None and done.returncode != status:
        line = " ".join(map(str, command))
        raise AssertionError(f"`{line}` exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done


@contextmanager
def locked(name: str) -> Iterator[None]:
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def pip(folder: Path, packages: list[str]) -> None:
    execute(sys.executable, "-m", "venv", folder)
    execute(folder / "bin/python", "-m", "pip", "install", "--no-compile", *packages)


def pip_sources(folder: Path, packages: list[str]) -> None:
    """A folder like site-packages, without what the packages depend on."""
    flags = ("--no-deps", "--no-compile", "--target", str(folder))
    execute(sys.executable, "-m", "pip", "install", *flags, *packages)


def npm(folder: Path, packages: list[str]) -> None:
    execute("npm", "install", "--no-audit", "--no-fund", "--prefix", folder, *packages)
    (folder / "bin").symlink_to("node_modules/.bin")


def npm_locked(folder: Path, _digest: list[str]) -> None:
    """What the lock file of the VS Code extension lists."""
    folder.mkdir()
    for name in (".npmrc", "package.json", "package-lock.json"):
        shutil.copy(EXTENSION / name, folder)
    execute("npm", "ci", "--no-audit", "--no-fund", cwd=folder)


def digest(file: Path) -> str:
    """Of a file that the source package may lack."""
    return hashlib.sha256(file.read_bytes()).hexdigest() if file.exists() else ""


def conda(folder: Path, packages: list[str]) -> None:
    # All environments share one package cache.
    with locked("micromamba"):
        execute("micromamba", "create", "-y", "-q", "-p", folder, "-c", "conda-forge", *packages)


def conda_then_pip(folder: Path, packages: list[str]) -> None:
    """Packages that are pinned with `==` come from pip, and the others from conda-forge."""
    conda(folder, ["pip", *(name for name in packages if "==" not in name)])
    from_pip = [name for name in packages if "==" in name]
    execute(folder / "bin/python", "-m", "pip", "install", "--no-compile", *from_pip)


@dataclass(frozen=True)
class Kit:
    install: Callable[[Path, list[str]], None]
    packages: str
    programs: str = ""
    sees: str = ""  # a kit of sources that this kit's interpreter can import


KITS = {
    "linters": Kit(pip, "ruff==0.16.9 mypy==2.5.0 hatchling==1.33.0", "ruff mypy"),
    "packaging": Kit(
        pip,
        "auditwheel==6.8.2 build==1.6.1 hatchling==1.33.0 pre-commit==4.7.0",
        "auditwheel pre-commit pyproject-build",
    ),
    "uv": Kit(pip, "uv==0.13.8", "uv"),
    "zig": Kit(pip, "ziglang==0.15.2", "python-zig"),
    "sarif": Kit(npm, "@microsoft/sarif-multitool@5.7.0", "sarif-multitool"),
    "timm": Kit(pip_sources, "timm==1.0.27"),
    "transformers": Kit(pip_sources, "transformers==5.17.0"),
    "diffusers": Kit(pip_sources, "diffusers==0.35.2"),
    "torchvision": Kit(pip_sources, "torchvision==0.25.0"),
    "torchaudio": Kit(pip_sources, "torchaudio==2.10.0"),
    "workflows": Kit(conda, "actionlint=1.7.12 shellcheck=0.11.0", "actionlint shellcheck"),
    "neovim": Kit(conda, "nvim=0.12", "nvim"),
    "helix": Kit(conda, "helix=25.07.1", "hx"),
    "emacs": Kit(conda, "emacs=30.2", "emacs"),
    "extension": Kit(npm_locked, digest(EXTENSION / "package-lock.json")),
    "python-3.10": Kit(conda, "python=3.10"),
    "python-3.14": Kit(conda, "python=3.14"),
    "torch-2.14": Kit(conda, "python=3.13 pytorch=2.14.1=cpu* numpy", sees="safetensors"),
    # The first to load with `weights_only` unasked.
    "torch-2.6": Kit(conda, "python=3.12 pytorch=2.6.0=cpu* numpy"),
    "torch-2.3": Kit(conda, "python=3.11 pytorch=2.3.1=cpu* numpy<2", sees="safetensors"),
    "safetensors": Kit(pip_sources, "safetensors==0.8.0"),  # one wheel serves every Python
    "projects": Kit(
        conda_then_pip,
        "python=3.12 pytorch=2.10=cpu* torchvision=0.25.0=cpu* torchaudio=2.10.0=cpu* "
        "transformers=5.17.0 timm=1.0.27 lightning=2.6.6 accelerate==1.16.0 ema-pytorch==0.8.3 "
        "hydra-core==1.3.8 ml_collections==1.1.0 mmengine-lite==0.10.7 omegaconf==2.3.1 "
        "peft==0.22.0 yacs==0.1.8",
    ),
}


def kit(name: str) -> Path:
    """The folder of an installed kit. A change of its packages makes a new folder."""
    wanted = KITS[name]
    folder = CACHE / f"{name}-{hashlib.sha256(wanted.packages.encode()).hexdigest()[:8]}"
    finished = folder / ".installed"
    with locked(name):
        if not finished.exists():
            shutil.rmtree(folder, ignore_errors=True)
            wanted.install(folder, wanted.packages.split())
            finished.touch()
        if wanted.sees:
            site = next(folder.glob("lib/python3.*/site-packages"))
            (site / f"{wanted.sees}.pth").write_text(f"{kit(wanted.sees)}\n")
    return folder


def program(name: str) -> Path:
    """A program from a kit, or else one that the system provides, such as git or node."""
    for kit_name, candidate in KITS.items():
        if name in candidate.programs.split():
            return kit(kit_name) / "bin" / name
    found = shutil.which(name)
    if not found:
        raise AssertionError(f"{name} is not installed; .ci/run lists the system's packages")
    return Path(found)


def torch_python(version: str = TORCH_VERSIONS[0]) -> Path:
    """An interpreter with NumPy, safetensors and this version of PyTorch."""
    return kit(f"torch-{version}") / "bin" / "python"


def library(name: str) -> Path:
    """A folder like site-packages that holds the source of this library."""
    return kit(name)


if __name__ == "__main__":
    for argument in sys.argv[1:] or KITS:
        print(kit(argument), flush=True)

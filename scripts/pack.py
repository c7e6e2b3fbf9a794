"""Pack mwtsyn, its libraries and a Python of its own into one archive, for spark-submit --archives.

    python scripts/pack.py UV ARCHIVE

A virtual environment would only link to this machine's Python. conda-forge's runs from any folder.
"""

import asyncio
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from rattler import VirtualPackage, install, solve

ROOT = Path(__file__).parents[1]
# The Python was built to look for certificates in the folder that it was installed in.
CERTIFICATES = """import os, sys
os.environ.setdefault("SSL_CERT_FILE", os.path.join(sys.prefix, "ssl", "cacert.pem"))
"""


async def install_python(prefix: Path, version: str) -> None:
    wanted = [f"python {version}.*"]
    records = await solve(["conda-forge"], wanted, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=False)


def pack(uv: str, archive: str) -> None:
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    with tempfile.TemporaryDirectory() as folder:
        prefix = Path(folder, "environment")
        asyncio.run(install_python(prefix, version))
        pip = [uv, "pip", "install", "--quiet", "--python", prefix / "bin" / "python"]
        # Spark brings its own pyspark to the driver and to each executor.
        Path(folder, "excluded").write_text("pyspark\n")
        pip += ["--excludes", Path(folder, "excluded"), "--reinstall-package", "mwtsyn"]
        subprocess.run([*pip, "--constraints", ROOT / "requirements.lock", ROOT], check=True)
        libraries = prefix / "lib" / f"python{version}" / "site-packages"
        (libraries / "sitecustomize.py").write_text(CERTIFICATES)
        for name in ("jobs", "conf"):
            shutil.copytree(ROOT / name, prefix / name)
        Path(archive).parent.mkdir(parents=True, exist_ok=True)
        with tarfile.open(archive, "w:gz", compresslevel=1) as tar:
            tar.add(prefix, ".")
    print(f"{archive}: {Path(archive).stat().st_size >> 20} MB, Python {version}")


if __name__ == "__main__":
    pack(*sys.argv[1:])

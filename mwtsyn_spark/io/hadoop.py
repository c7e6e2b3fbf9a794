"""Any of Hadoop's file systems as a pyarrow one, with Spark's connectors and credentials.

The driver calls into Spark's JVM. A Python worker cannot call its executor's, so it starts a small
one with Spark's jars, the first time that it needs a file. The plainer ways each lose something:
Spark's `binaryFile` holds a whole archive in one row, and pyarrow's and fsspec's own file systems
see neither Spark's credentials nor its connectors.
"""

import io
import json
import os
import shutil
import sys
import threading
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar
from xml.etree import ElementTree

import pyarrow as pa
from py4j.java_gateway import GatewayParameters, JavaGateway, launch_gateway
from py4j.protocol import Py4JJavaError
from pyarrow import fs

SETTINGS = "MWTSYN_HADOOP_SETTINGS"
"""In a worker's environment: the driver's Hadoop settings."""

Result = TypeVar("Result")
Java = tuple[JavaGateway, Any]
"""A JVM and a Hadoop configuration in it."""

driver: Callable[[], Java] | None = None
"""Set by a job. The commands that only read a run have no JVM."""

# An object appears whole or not at all, and a rename there is a copy.
_OBJECT_STORES = ("s3", "s3a", "s3n", "gs", "oss", "cos", "cosn", "obs")
_BUFFER = 1 << 20
_CALLER = ThreadPoolExecutor(1, "hadoop")


def connect(uri: str) -> tuple[fs.FileSystem, str] | None:
    """None if this process has no Hadoop, or Hadoop no connector for the URI."""
    java = driver or (_in_worker if SETTINGS in os.environ else None)
    if not java:
        return None
    gateway, configuration = java()
    scheme, _, rest = uri.partition("://")
    authority, _, path = rest.partition("/")
    try:
        gateway.jvm.org.apache.hadoop.fs.FileSystem.getFileSystemClass(scheme, configuration)
    except Py4JJavaError:
        return None
    return fs.PyFileSystem(Handler(gateway, configuration, f"{scheme}://{authority}")), f"/{path}"


def settings(java: Java, added_jars: str) -> str:
    """The value of SETTINGS: Hadoop's settings that are not defaults, and where its jars are."""
    gateway, configuration = java
    text, jvm = gateway.jvm.java.io.StringWriter(), gateway.jvm
    configuration.writeXml(text)
    changed = {
        setting.findtext("name"): setting.findtext("value", "")
        for setting in ElementTree.fromstring(text.toString())
        if not all(s.text.endswith("-default.xml") for s in setting.iter("source") if s.text)
    }
    own = (jvm.System.getProperty(name) for name in ("java.class.path", "java.home"))
    return json.dumps([changed, added_jars, *own])


@cache
def _in_worker() -> Java:
    changed, added_jars, drivers_jars, drivers_java = json.loads(os.environ[SETTINGS])
    # Spark puts its own jar on a worker's path, and the folder of what --jars and --packages bring.
    spark_jars = [path for path in sys.path if path.endswith(".jar")]
    folders = [".", *map(os.path.dirname, spark_jars), *filter(None, sys.path)]
    jars = [added_jars, os.environ.get("CLASSPATH"), *(f"{f}/*" for f in folders), drivers_jars]
    homes = [os.environ.get("JAVA_HOME"), drivers_java]
    port, token, process = launch_gateway(
        jarpath=spark_jars[0],
        classpath=os.pathsep.join(filter(None, jars)),
        java_path=next(filter(None, (shutil.which(f"{home}/bin/java") for home in homes)), "java"),
        javaopts=["-Xmx512m", "-XX:+UseSerialGC"],
        die_on_exit=True,
        enable_auth=True,
        return_proc=True,
    )
    parameters = GatewayParameters(port=port, auth_token=token)
    gateway = JavaGateway(gateway_parameters=parameters, java_process=process)
    configuration = gateway.jvm.org.apache.hadoop.conf.Configuration()
    for name, value in changed.items():
        configuration.set(name, value)
    return gateway, configuration


def _in_java(method: Callable[..., Result]) -> Callable[..., Result]:
    """Called on one lasting thread, with Java's exceptions as OSError.

    py4j would open a connection for each call from one of Arrow's threads, and some connectors
    close their own when the thread that last used them ends.
    """

    def call(*arguments: Any) -> Result:
        try:
            if threading.current_thread().name.startswith("hadoop"):
                return method(*arguments)
            return _CALLER.submit(method, *arguments).result()
        except Py4JJavaError as error:
            cause = error.java_exception.toString()
            kind = FileNotFoundError if "FileNotFoundException" in cause else OSError
            raise kind(cause) from None

    return call


class Handler(fs.FileSystemHandler):
    @_in_java
    def __init__(self, gateway: JavaGateway, configuration: Any, root: str) -> None:
        self._gateway, self._root = gateway, root
        self._hadoop = gateway.jvm.org.apache.hadoop.fs
        self._new_path = self._hadoop.Path
        self._system = self._path("/").getFileSystem(configuration)

    def get_type_name(self) -> str:
        return "hadoop"

    def normalize_path(self, path: str) -> str:
        return path

    def get_file_info(self, paths: list[str]) -> list[fs.FileInfo]:
        return [self._find(path) for path in paths]

    def get_file_info_selector(self, selector: fs.FileSelector) -> list[fs.FileInfo]:
        try:
            return self._list(selector.base_dir, selector.recursive)
        except FileNotFoundError:
            if selector.allow_not_found:
                return []
            raise

    @_in_java
    def create_dir(self, path: str, recursive: bool) -> None:
        self._system.mkdirs(self._path(path))

    @_in_java
    def delete_dir(self, path: str) -> None:
        self._system.delete(self._path(path), True)

    @_in_java
    def delete_file(self, path: str) -> None:
        self._system.delete(self._path(path), False)

    @_in_java
    def open_input_file(self, path: str) -> pa.PythonFile:
        size = self._system.getFileStatus(self._path(path)).getLen()
        reader = _Reader(self._system.open(self._path(path)), size)
        return pa.PythonFile(io.BufferedReader(reader, _BUFFER), "r")

    open_input_stream = open_input_file

    def open_output_stream(self, path: str, metadata: Any) -> pa.PythonFile:
        return pa.PythonFile(_Writer(lambda data: self._replace(path, data)), "w")

    def _unused(self, *_: Any, **__: Any) -> None:
        raise NotImplementedError

    delete_dir_contents = delete_root_dir_contents = _unused
    move = copy_file = open_append_stream = _unused

    def _path(self, path: str) -> Any:
        return self._new_path(self._root + path)

    def _find(self, path: str) -> fs.FileInfo:
        try:
            return self._status(path)
        except FileNotFoundError:
            return fs.FileInfo(path, fs.FileType.NotFound)

    @_in_java
    def _status(self, path: str) -> fs.FileInfo:
        return _info(path, self._system.getFileStatus(self._path(path)))

    @_in_java
    def _list(self, folder: str, recursive: bool) -> list[fs.FileInfo]:
        found = []
        for status in self._system.listStatus(self._path(folder)):
            found.append(_info(f"{folder.rstrip('/')}/{status.getPath().getName()}", status))
            if recursive and not found[-1].is_file:
                found += self._list(found[-1].path, True)
        return found

    @_in_java
    def _replace(self, path: str, data: bytes) -> None:
        in_place = self._root.partition(":")[0] in _OBJECT_STORES
        draft = self._path(path if in_place else f"{path}.{uuid.uuid4().hex}.tmp")
        stream = self._system.create(draft, True)
        if not in_place and self._system.exists(old := self._path(path)):
            self._system.setPermission(draft, self._system.getFileStatus(old).getPermission())
        for start in range(0, len(data), _BUFFER):
            stream.write(data[start : start + _BUFFER])
        stream.close()
        if not in_place:
            options = self._gateway.new_array(self._hadoop.Options.Rename, 1)
            options[0] = self._hadoop.Options.Rename.OVERWRITE
            self._hadoop.FileUtil.rename(self._system, draft, self._path(path), options)


def _info(path: str, status: Any) -> fs.FileInfo:
    kind = fs.FileType.Directory if status.isDirectory() else fs.FileType.File
    modified = status.getModificationTime() * 1_000_000
    return fs.FileInfo(path, kind, size=status.getLen(), mtime_ns=modified)


class _Reader(io.RawIOBase):
    def __init__(self, stream: Any, size: int) -> None:
        self._stream, self._size, self._position = stream, size, 0

    def readable(self) -> bool:
        return True

    seekable = readable

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    @_in_java
    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        if self._stream.getPos() != self._position:
            self._stream.seek(self._position)
        data = self._stream.readNBytes(min(len(buffer), _BUFFER))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def close(self) -> None:
        if not self.closed:
            super().close()
            _in_java(self._stream.close)()


class _Writer(io.BytesIO):
    """Only the driver writes through here, and only what it already holds in memory."""

    def __init__(self, save: Callable[[bytes], None]) -> None:
        self._save = save

    def close(self) -> None:
        if not self.closed:
            data = self.getvalue()
            super().close()
            self._save(data)

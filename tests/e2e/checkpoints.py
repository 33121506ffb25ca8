"""Writes checkpoints as PyTorch does, without PyTorch."""

import collections
import io
import json
import math
import pickle
import struct
import sys
import types
import zipfile
from unittest import mock

LEGACY_MAGIC = 0x1950A86A20F9469CFC6C
MODULES = {}


def named(full_name):
    """A class that pickles under this name."""
    module, _, name = full_name.rpartition(".")
    for depth in range(module.count(".") + 1):
        parent = module.rsplit(".", depth)[0]
        MODULES.setdefault(parent, types.ModuleType(parent))
    return vars(MODULES[module]).setdefault(name, type(name, (), {"__module__": module}))


def instance(full_name, **fields):
    value = named(full_name)()
    vars(value).update(fields)
    return value


class Call:
    def __init__(self, maker, *arguments):
        self.recipe = (maker, arguments)

    def __reduce__(self):
        return self.recipe


class Storage:
    def __init__(self, count, device):
        self.count, self.device, self.kind = count, device, named("torch.FloatStorage")


def tensor(*shape, device="cpu"):
    strides = tuple(math.prod(shape[at + 1 :]) for at in range(len(shape)))
    layout = (0, shape, strides, False, collections.OrderedDict())
    return Call(
        named("torch._utils._rebuild_tensor_v2"), Storage(math.prod(shape), device), *layout
    )


def weights(prefix="", device="cpu"):
    shapes = {"stem.weight": (64, 3), "stem.bias": (64,), "head.weight": (10, 64)}
    return collections.OrderedDict(
        (prefix + key, tensor(*shape, device=device)) for key, shape in shapes.items()
    )


def pickled(value, protocol=2):
    """The pickle, and the size of each storage."""
    sizes = []

    class Pickler(pickle.Pickler):
        def persistent_id(self, part):
            if not isinstance(part, Storage):
                return None
            sizes.append(part.count * 4)
            return ("storage", part.kind, str(len(sizes) - 1), part.device, part.count)

    out = io.BytesIO()
    with mock.patch.dict(sys.modules, MODULES):
        Pickler(out, protocol).dump(value)
    return out.getvalue(), sizes


def archive(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as made:
        for name, content in members.items():
            made.writestr(zipfile.ZipInfo(name), content)
    return out.getvalue()


def saved_pickle(data, sizes=()):
    storages = {f"archive/data/{key}": bytes(size) for key, size in enumerate(sizes)}
    return archive({"archive/data.pkl": data, **storages, "archive/version": "3\n"})


def saved(value, protocol=2):
    return saved_pickle(*pickled(value, protocol))


def saved_legacy(value):
    data, sizes = pickled(value)
    start = b"".join(pickle.dumps(part, 2) for part in (LEGACY_MAGIC, 1001, {}))
    keys = pickle.dumps([str(key) for key in range(len(sizes))], 2)
    return start + data + keys + b"".join(struct.pack("<q", n // 4) + bytes(n) for n in sizes)


def saved_safely(**counts):
    header, end = {"__metadata__": {"format": "pt"}}, 0
    for key, count in counts.items():
        header[key] = {"dtype": "BF16", "shape": [count], "data_offsets": [end, end + 2 * count]}
        end += 2 * count
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + bytes(end)


def save_with_holes(path, value):
    """As a zip64 archive whose tensors take no room on the disk."""
    data, sizes = pickled(value)
    with zipfile.ZipFile(path, "w") as made:
        for key, size in enumerate(sizes):
            member = zipfile.ZipInfo(f"archive/data/{key}")
            member.file_size = member.compress_size = size
            member.CRC, member.header_offset = 0, made.fp.tell()
            made.fp.write(member.FileHeader())
            made.start_dir = made.fp.seek(size, io.SEEK_CUR)
            made.filelist.append(member)
        made.writestr("archive/data.pkl", data)
        made.writestr("archive/version", "3\n")

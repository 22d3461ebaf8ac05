"""A graph serialised as the members of a zip file: JSON, Parquet and plain arrays. Nothing is pickled."""

import json
import zipfile
from collections.abc import Mapping
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd
from scipy import sparse

from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.io.edge_records import ENDS, merged_weights
from embedlab.io.files import MAX_BYTES, Source, Upload, parsing

VERSION = 2
"""The newest that can be read. Version 2 adds edge records."""
WORKSPACE_EXTENSION = ".embedlab"
MANIFEST = "workspace.json"
_COMPRESSED = (".npz", ".parquet", ".zip")
_RECORDS = "edge_records.parquet"
_PLAIN_FIELDS = ("directed", "label", "name_column", "title")


def is_workspace(source: Source) -> bool:
    return (source if isinstance(source, Upload) else Path(source)).name.lower().endswith(WORKSPACE_EXTENSION)


def zipped(members: Mapping[str, bytes]) -> bytes:
    """Past the limit on unpacked size nothing is compressed, so that `read_members` accepts any size."""
    is_small = sum(map(len, members.values())) <= MAX_BYTES
    with zipfile.ZipFile(stream := BytesIO(), "w") as archive:
        for name, data in members.items():
            compresses = is_small and not name.endswith(_COMPRESSED)
            method = zipfile.ZIP_DEFLATED if compresses else zipfile.ZIP_STORED
            archive.writestr(zipfile.ZipInfo(name), data, method, compresslevel=1)
    return stream.getvalue()


def read_members(source: Source) -> dict[str, bytes]:
    """Undo `zipped`, or read a folder that holds the members as files."""
    if isinstance(source, Upload):
        return _unzipped(source.name, BytesIO(source.data), len(source.data))
    path = Path(source).expanduser()
    try:
        if path.is_dir():
            return {file.name: file.read_bytes() for file in path.iterdir() if file.is_file()}
        with path.open("rb") as stream:
            return _unzipped(path.name, stream, path.stat().st_size)
    except OSError as error:
        raise EmbedlabError(f"Cannot open {path}: {error.strerror}. Check the path of the file.") from error


def _unzipped(name: str, stream: IO[bytes], size: int) -> dict[str, bytes]:
    with parsing(name, "a workspace"), zipfile.ZipFile(stream) as archive:
        if sum(each.file_size for each in archive.infolist()) > max(size, MAX_BYTES):
            raise ValueError(f"it unpacks to more than {MAX_BYTES / 2**20:,.0f} MB")
        return {each.filename: archive.read(each) for each in archive.infolist()}


def saved_graph(members: Mapping[str, bytes]) -> Graph:
    """The graph of a workspace. Format 1 has its parts at the top; later ones name an archive of them."""
    if "graph.json" not in members:
        with parsing("the saved graph"):
            name = json.loads(members[MANIFEST])["graph"]
            members = read_members(Upload(name, members[name]))
    return graph_from_members(members)


def version_for(graph: Graph) -> int:
    return 1 if graph.edge_records is None else 2


def graph_members(graph: Graph) -> dict[str, bytes]:
    metadata = {name: getattr(graph, name) for name in (*_PLAIN_FIELDS, "report")}
    arrays = {"loops": graph.loops}
    for name, matrix in (("adjacency", graph.adjacency), ("features", graph.features)):
        if matrix is not None:
            metadata[name] = [int(size) for size in matrix.shape]
            arrays |= {f"{name}.{part}": getattr(matrix, part) for part in ("data", "indices", "indptr")}
    members = {
        "graph.json": json.dumps({"version": version_for(graph), **metadata}).encode(),
        "ids.parquet": pd.DataFrame({"id": graph.ids}).to_parquet(index=False),
        "nodes.parquet": graph.nodes.to_parquet(index=False),
    }
    if graph.edge_records is not None:
        members[_RECORDS] = graph.edge_records.to_parquet(index=False)
    for name, array in arrays.items():
        np.save(stream := BytesIO(), array, allow_pickle=False)
        members[f"{name}.npy"] = stream.getvalue()
    return members


def graph_from_members(members: Mapping[str, bytes]) -> Graph:
    """Undo `graph_members`. Kernels do not check bounds, so all indices are checked here."""

    def array(name: str) -> np.ndarray:
        return np.load(BytesIO(members[f"{name}.npy"]), allow_pickle=False)

    def matrix(name: str, dtype: type) -> sparse.csr_array:
        indices, indptr = (array(f"{name}.{part}").astype(np.int32) for part in ("indices", "indptr"))
        csr = sparse.csr_array((array(f"{name}.data").astype(dtype), indices, indptr), tuple(metadata[name]))
        csr.check_format(full_check=True)
        if csr.shape[0] != len(ids) or not csr.has_canonical_format or not np.isfinite(csr.data).all():
            raise ValueError(f"its {name} do not fit its nodes")
        return csr

    with parsing("the saved graph"):
        metadata = json.loads(members["graph.json"])
        if metadata["version"] not in range(1, VERSION + 1):
            raise EmbedlabError("This graph was saved by another version of embedlab. Open it with that one.")
        ids = pd.Index(pd.read_parquet(BytesIO(members["ids.parquet"]))["id"], dtype="str", name="id")
        nodes = pd.read_parquet(BytesIO(members["nodes.parquet"]))
        graph = Graph(
            ids,
            matrix("adjacency", np.float64),
            array("loops").astype(float).reshape(len(ids)),
            nodes.set_axis(ids) if len(nodes.columns) else pd.DataFrame(index=ids),
            features=matrix("features", np.float32) if "features" in metadata else None,
            report=tuple(metadata["report"]),
            **{name: metadata[name] for name in _PLAIN_FIELDS},
        )
        edges = graph.adjacency
        valid = edges.shape[1] == len(ids) and (edges.data > 0).all() and not edges.diagonal().any()
        if not (valid and ids.is_unique and (graph.directed or (edges != edges.T).nnz == 0)):
            raise ValueError("its edges do not fit its nodes")
        if not {graph.label, graph.name_column} <= {None, *nodes.columns}:
            raise ValueError("a node column is missing")
        if metadata["version"] == 1:
            return graph
        return replace(graph, edge_records=_checked(pd.read_parquet(BytesIO(members[_RECORDS])), graph))


def _checked(records: pd.DataFrame, graph: Graph) -> pd.DataFrame:
    """Records must lie on the edges of the graph, and every edge must have one."""
    kinds = {"source": "i", "target": "i", "weight": "f", "type": "O", "time": "Mif"}
    if not all(dtype.kind in kinds.get(str(name), "") for name, dtype in records.dtypes.items()):
        raise ValueError("its edge records have unknown columns")
    ends = records[ENDS].to_numpy(np.int64)
    if ((ends < 0) | (ends >= graph.n_nodes)).any():
        raise ValueError("its edge records do not fit its nodes")
    weights = np.asarray(records.get("weight", 1.0), float)
    pairs = pd.DataFrame(np.sort(ends[ends[:, 0] != ends[:, 1]], axis=1)).drop_duplicates()
    on_edges = (merged_weights(graph, records) > 0).all() and len(pairs) == graph.n_edges
    if not (on_edges and np.isfinite(weights).all() and (weights > 0).all()):
        raise ValueError("its edge records do not fit its edges")
    if "type" in records:
        records = records.assign(type=records["type"].astype("str").astype("category"))
    return records.astype(dict.fromkeys(ENDS, np.int32)).reset_index(drop=True)

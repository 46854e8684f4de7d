"""Whisper models by name or folder, converted once to the form that WhisperX runs."""

import hashlib
import tempfile
from pathlib import Path

DEFAULT_MODEL = "openai/whisper-small"

_TOKENIZER_FILES = ("tokenizer.json", "preprocessor_config.json")
_CONVERTED_WEIGHTS = "model.bin"


def full_name(model: str) -> str:
    """`small` is short for `openai/whisper-small`."""
    return model if "/" in model or Path(model).is_dir() else f"openai/whisper-{model}"


def runnable(model: str) -> Path:
    """The folder of a model in CTranslate2's form."""
    from faster_whisper.utils import disabled_tqdm
    from filelock import FileLock
    from huggingface_hub import cached_assets_path, snapshot_download

    source = Path(model)
    if not source.is_dir():
        wanted = ["config.json", "vocabulary.*", _CONVERTED_WEIGHTS, *_TOKENIZER_FILES]
        source = Path(snapshot_download(model, allow_patterns=wanted, tqdm_class=disabled_tqdm))
    if (source / _CONVERTED_WEIGHTS).exists():
        return source
    converted = cached_assets_path("wordprint", "whisper") / _version(model, source)
    with FileLock(converted.with_suffix(".lock")):
        if not converted.exists():
            _convert(model, source, converted)
    return converted


def _version(model: str, source: Path) -> str:
    """A snapshot's folder is named after its commit; a user's folder changes in place."""
    changes = [file.stat().st_mtime_ns for file in sorted(source.iterdir())] if Path(model).is_dir() else []
    return hashlib.sha256(repr((source.resolve(), changes)).encode()).hexdigest()[:16]


def _convert(model: str, source: Path, converted: Path) -> None:
    from ctranslate2.converters import TransformersConverter

    copied = [name for name in _TOKENIZER_FILES if (source / name).exists()]
    with tempfile.TemporaryDirectory(dir=converted.parent) as scratch:
        staged = Path(scratch, "model")
        TransformersConverter(model, copy_files=copied).convert(str(staged), quantization="float16")
        staged.replace(converted)

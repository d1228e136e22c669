from __future__ import annotations

from pathlib import Path
from types import SimpleNamespace


def _folder(name: str) -> Path:
    folder = Path.home() / ".flocks" / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


class Config:
    """Flocks' folders under ~/.flocks. Here the home is the workflow's own folder."""

    @classmethod
    def get_global(cls) -> SimpleNamespace:
        return SimpleNamespace(
            data_dir=cls.get_data_path(), config_dir=cls.get_config_path(), log_dir=cls.get_log_path()
        )

    @classmethod
    def get_data_path(cls) -> Path:
        return _folder("data")

    @classmethod
    def get_config_path(cls) -> Path:
        return _folder("config")

    @classmethod
    def get_log_path(cls) -> Path:
        return _folder("logs")

from __future__ import annotations

import datetime
from pathlib import Path

from flocks.config import Config


def _made(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder


class WorkspaceManager:
    """Flocks' ~/.flocks/workspace, inside the workflow's own folder."""

    @classmethod
    def get_instance(cls) -> WorkspaceManager:
        return cls()

    def get_workspace_dir(self, user_id: str | None = None, *, shared: bool = False) -> Path:
        part = "shared" if shared else f"users/{user_id}" if user_id else ""
        return _made(Config.get_data_path().with_name("workspace") / part)

    def get_memory_dir(self) -> Path:
        return _made(Config.get_data_path() / "memory")

    def get_default_outputs_dir(
        self, *, username: str | None = None, today: datetime.date | None = None, include_today: bool = True
    ) -> Path:
        day = str(today or datetime.date.today()) if include_today else ""
        return _made(self.get_workspace_dir(username) / "outputs" / day)

    def ensure_dirs(self) -> None:
        for name in ("outputs", "knowledge", "users", "shared/outputs", "shared/knowledge"):
            _made(self.get_workspace_dir() / name)

    def resolve_workspace_path(self, rel_path: str) -> Path:
        workspace = self.get_workspace_dir().resolve()
        target = (workspace / rel_path).resolve()
        if Path(rel_path).is_absolute() or workspace not in (target, *target.parents):
            raise ValueError(f"{rel_path} is not a relative path inside the workspace")
        return target

from flocks.workspace.manager import WorkspaceManager

__all__ = ["WorkspaceManager"]

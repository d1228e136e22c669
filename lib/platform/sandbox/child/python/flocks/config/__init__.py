from flocks.config.config import Config

__all__ = ["Config"]

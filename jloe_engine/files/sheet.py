from jloe_engine.files.matrix import Matrix as Sheet

__all__ = ["Sheet"]

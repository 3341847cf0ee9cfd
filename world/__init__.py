import sys

from world.moved import OldPaths

sys.meta_path.append(OldPaths())

"""An ament_python package that pip can install too."""

from pathlib import Path

from setuptools import find_packages, setup

# Through the link that `colcon build --symlink-install` runs this file by.
REQUIREMENTS = Path(__file__).resolve().parent / "requirements" / "base.in"
NODES = ("dynamics", "environment", "collision", "teleop", "perception", "gamepad", "viewer")


def shared(*folders: str) -> list[tuple[str, list[str]]]:
    """Every file below the folders, installed at the same place under share/usv_sim."""
    files = (path for folder in folders for path in sorted(Path(folder).rglob("*")) if path.is_file())
    return [(f"share/usv_sim/{path.parent}", [str(path)]) for path in files if path.suffix != ".pyc"]


setup(
    name="usv_sim",
    version="0.1.0",
    description="A fast, repeatable simulator of unmanned surface vessels on real coasts, for ROS 2",
    license="Apache-2.0",
    python_requires=">=3.10",
    packages=find_packages(include=["usv_sim", "usv_sim.*"]),
    package_data={"usv_sim.testing": ["*.html"]},
    install_requires=[line for line in REQUIREMENTS.read_text().splitlines() if line and line[0] != "#"],
    extras_require={"cluster": ["distributed>=2024.1"], "test": ["pytest", "hypothesis"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/usv_sim"]),
        ("share/usv_sim", ["package.xml"]),
        *shared("config", "hooks", "launch", "worlds"),
    ],
    entry_points={
        "console_scripts": [
            "usv-sim = usv_sim.cli.main:main",
            *(f"{node} = usv_sim.ros.{node}:main" for node in NODES),
        ],
        "pytest11": ["usv_sim = usv_sim.testing.plugin"],
    },
    zip_safe=False,
)

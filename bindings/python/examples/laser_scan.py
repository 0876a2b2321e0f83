"""A simulated laser scan of a model whose up is y. Usage: laser_scan.py MODEL OUT.png"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import pick3d

model, picture = sys.argv[1:]
scene = pick3d.load(model)
assert scene.bounds is not None
low, high = scene.bounds
scanner = low + (high - low) * [0.5, 0.7, 0.95]

azimuth, elevation = np.meshgrid(
    np.radians(np.linspace(-100, 100, 600)), np.radians(np.linspace(15, -70, 128))
)
level = np.cos(elevation)
directions = np.stack([level * np.sin(azimuth), np.sin(elevation), -level * np.cos(azimuth)], axis=-1)
hits = scene.cast(scanner, directions)

ranges = hits.distance * np.random.default_rng(0).normal(1, 0.002, hits.shape)
cloud = scanner + directions[hits.found] * ranges[hits.found, None]
print(f"{len(cloud)} of {ranges.size} pulses came back")

figure, (panorama, plan) = plt.subplots(1, 2, figsize=(13, 4.2), layout="constrained")
figure.colorbar(panorama.imshow(ranges, extent=(-100, 100, -70, 15), aspect="auto"), label="Range")
panorama.set(title="What the scanner records", xlabel="Azimuth, degrees", ylabel="Elevation, degrees")
figure.colorbar(plan.scatter(cloud[:, 0], cloud[:, 2], c=cloud[:, 1], s=0.5, cmap="plasma"), label="Height")
plan.plot(scanner[0], scanner[2], "k^")
plan.set(title="The cloud from above, with the scanner", xlabel="x", ylabel="z", aspect="equal")
plan.invert_yaxis()
figure.savefig(picture)

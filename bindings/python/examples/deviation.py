"""A scan's deviation from its CAD model. Usage: deviation.py MODEL OUT.png [SCAN]

The scan must be aligned with the model. Without one, it makes one that has a bulge and a dent.
"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import pick3d

model, picture, *scan_file = sys.argv[1:]
cad = pick3d.load(model)
view = pick3d.View.fit(cad, size=(400, 300))

if scan_file:
    parts = pick3d.load(scan_file[0]).objects
    scan = np.vstack(
        [part.vertices @ part.world_transform[:3, :3].T + part.world_transform[:3, 3] for part in parts]
    )
else:
    hits = cad.pick(view, view.pixel_centers())
    hits = hits[hits.found]
    size = np.ptp(hits.point, axis=0).max()
    error = np.random.default_rng(0).normal(0, size / 8000, hits.shape)
    for center, height in [(hits.point[len(hits) // 2], 1), (hits.point[len(hits) * 7 // 8], -1)]:
        error += (
            height * size / 500 * np.exp(-((np.linalg.norm(hits.point - center, axis=1) * 12 / size) ** 2))
        )
    scan = hits.point + hits.normal * error[:, None]

# It is negative behind the nearest face, where material is missing. For a closed model, see `signed_distance`.
nearest = cad.nearest(scan)
deviation = np.copysign(nearest.distance, np.sum((scan - nearest.point) * nearest.normal, axis=1))
print(f"{len(scan)} points deviate by {deviation.min():.4g} to {deviation.max():.4g}")

positions, depths = view.project(scan)
order, most = np.argsort(-depths), abs(deviation).max()
figure, (part, histogram) = plt.subplots(1, 2, figsize=(12, 4.5), width_ratios=[2, 1], layout="constrained")
dots = part.scatter(
    *positions[order].T, c=deviation[order], s=8, lw=0, cmap="coolwarm", vmin=-most, vmax=most
)
figure.colorbar(dots, label="Deviation")
part.set(title="The scan, by its distance from the model", aspect="equal")
part.invert_yaxis()
part.set_axis_off()
histogram.hist(deviation, bins=80, log=True)
histogram.set(xlabel="Deviation", ylabel="Points")
histogram.locator_params(axis="x", nbins=5)
figure.savefig(picture)

"""Which faces of a model does a camera see? Usage: visible_faces.py MODEL OUT.png"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import pick3d

model, picture = sys.argv[1:]
scene = pick3d.load(model)
camera = pick3d.View.fit(scene, eye_direction=(-1, 0.4, 0.6), size=(400, 300))
seen = scene.select(camera, target="face", visible_only=True)
print(f"The camera sees {len(seen)} faces of {len(seen.objects)} objects")

figure, panels = plt.subplots(1, 2, figsize=(9, 3.8), layout="constrained")
side = pick3d.View.fit(scene, eye_direction=(0.7, 0.5, 1), size=(400, 300))
for panel, title, view in zip(panels, ["From the camera", "From the side"], [camera, side], strict=True):
    hits = scene.pick(view, view.pixel_centers())
    is_seen = np.zeros(hits.shape, bool)
    for part in seen.objects:
        here = (hits.object == part.id) & (hits.face >= 0)
        is_seen[here] = seen.mask(part)[hits.face[here]]
    light = 0.45 + 0.55 * abs(hits.normal @ view.forward)
    colors = np.where(is_seen[..., None], [1.0, 0.6, 0.1], [0.7, 0.7, 0.75]) * light[..., None]
    panel.imshow(np.nan_to_num(colors, nan=1.0).clip(0, 1))
    panel.set_title(title)
    panel.set_axis_off()
figure.suptitle("Orange faces have a part that the camera sees")
figure.savefig(picture)

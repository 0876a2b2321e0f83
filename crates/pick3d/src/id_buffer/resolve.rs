//! From an id to the exact point of what it names.
//!
//! The named thing is put alone in a scene, as it was drawn, and the ordinary ray and snap queries do the rest.

use glam::{DVec2, DVec3};

use super::buffer::IdBuffer;
use super::owner::Snapshot;
use super::table::{Part, ResolvedId};
use crate::base::{Error, Scalar, finite_vec2};
use crate::camera::View;
use crate::geometry::{Geometry, Mesh, PointCloud, Polylines, Primitives, Triangle};
use crate::intersect::Side;
use crate::math::columns;
use crate::query::Query;
use crate::scene::{Object, Scene};
use crate::screen::{Screen, ScreenTriangle};
use crate::snap::{Feature, Snap, Snapped};
use crate::traverse::Hit;

impl IdBuffer {
    /// The exact hit on the surface that owns the pixel under the cursor, as of the frame that was drawn.
    ///
    /// At an outline the cursor's ray may just miss that face, and the hit is then the face's nearest point on the
    /// screen. `None` for the background, points, lines and markers; an error for an id that has only a tag. Where
    /// a mesh's ids are not a [`Plan`](super::Plan)'s elements, or it has polygons, the time grows with its size.
    pub fn hit<S: Scalar>(&self, cursor: impl Into<[S; 2]>) -> Result<Option<Hit>, Error> {
        let found = self.resolver(finite_vec2(cursor, "the cursor")?)?;
        found.map_or(Ok(None), |resolver| resolver.hit())
    }

    /// The same for whatever owns the pixel: also the point, the marker, or the nearest point of the line.
    pub fn snapped<S: Scalar>(&self, cursor: impl Into<[S; 2]>) -> Result<Option<Snapped>, Error> {
        let found = self.resolver(finite_vec2(cursor, "the cursor")?)?;
        found.map_or(Ok(None), |resolver| resolver.snapped())
    }

    fn resolver(&self, cursor: DVec2) -> Result<Option<HitResolver<'_>>, Error> {
        let Some(resolved) = self.table().resolve(self.id_at(cursor)?) else { return Ok(None) };
        let snapshot = resolved.snapshot()?;
        let view = self.view();
        Ok(snapshot.geometry.as_ref().map(|geometry| HitResolver {
            resolved,
            snapshot,
            geometry,
            view,
            cursor,
        }))
    }
}

impl<'a> ResolvedId<'a> {
    pub(super) fn snapshot(&self) -> Result<&'a Snapshot, Error> {
        let why = "names only a tag, and no object of a scene";
        self.owner.snapshot.as_deref().ok_or(Error::Invalid { what: "the id", why })
    }
}

/// At an outline, a buffer's hit may be beside the cursor.
pub(super) fn snapped_of(hit: &Hit, view: &View, cursor: DVec2) -> Snapped {
    let shown = view.project(hit.point).map_or(cursor, |at| at.position.into());
    let position = if shown.distance(cursor) <= Screen::of(view).epsilon { cursor } else { shown };
    Snapped { pixels: position.distance(cursor), ..Snapped::of_hit(hit, position) }
}

struct HitResolver<'a> {
    resolved: ResolvedId<'a>,
    snapshot: &'a Snapshot,
    geometry: &'a Geometry,
    view: &'a View,
    cursor: DVec2,
}

impl HitResolver<'_> {
    fn hit(&self) -> Result<Option<Hit>, Error> {
        let hit = match (self.geometry, self.resolved.part) {
            (Geometry::Mesh(mesh), Part::Face(face)) => self.resolve_face(mesh, face)?,
            (Geometry::Mesh(_) | Geometry::Shape(_), _) => self.resolve_surface()?,
            (Geometry::PointCloud(_) | Geometry::Polylines(_) | Geometry::Marker(_), _) => None,
        };
        let Snapshot { object, section, .. } = *self.snapshot;
        let (tag, group) = (self.resolved.owner.tag, self.resolved.group());
        Ok(hit.map(|hit| Hit { object, tag, section, group: group.or(hit.group), ..hit }))
    }

    fn snapped(&self) -> Result<Option<Snapped>, Error> {
        let snapped = match self.geometry {
            Geometry::PointCloud(cloud) => self.resolve_point(Primitives::Points(cloud.blas()))?,
            Geometry::Polylines(lines) => self.resolve_segment(Primitives::Lines(lines.blas()))?,
            // Its anchor may be outside the viewport, where no snap looks.
            Geometry::Marker(marker) if marker.size().is_some() => {
                let scene = self.single_object_scene(self.geometry.clone(), false)?;
                scene.query(self.view).click(self.cursor, f64::MAX)?
            }
            Geometry::Marker(_) => self.resolve_any_element(Snap::VERTEX)?,
            Geometry::Mesh(_) | Geometry::Shape(_) => {
                self.hit()?.map(|hit| snapped_of(&hit, self.view, self.cursor))
            }
        };
        Ok(snapped.map(|found| Snapped {
            object: self.snapshot.object,
            tag: self.resolved.owner.tag,
            ..found
        }))
    }

    fn resolve_face(&self, mesh: &Mesh, face: u32) -> Result<Option<Hit>, Error> {
        let primitives = Primitives::Triangles(mesh);
        let prim_indices: Vec<u32> = match self.resolved.prim_index {
            Some(prim_index) if mesh.triangle_count() == mesh.face_count() => vec![prim_index],
            _ => {
                let faces = (0..).zip(primitives.prim_ids(0..primitives.len()));
                faces.filter_map(|(prim_index, &number)| (number == face).then_some(prim_index)).collect()
            }
        };
        let corners: Vec<DVec3> = prim_indices
            .iter()
            .flat_map(|&prim_index| primitives.prim_corners(prim_index).to_vec())
            .collect();
        let scene = self.single_object_scene(Mesh::unindexed(&corners)?.into(), false)?;
        let query = scene.query(self.view);
        let hit = match query.pick(self.cursor)? {
            Some(hit) => Some(hit),
            None => self.nearest(query, Snap::FACE)?.and_then(|snapped| {
                let mut hit = self.near_miss(&snapped)?;
                let triangle = corners.as_chunks::<3>().0[hit.face? as usize];
                hit.barycentric = Some(self.barycentric(triangle, snapped.position.into())?);
                Some(hit)
            }),
        };
        Ok(hit.and_then(|hit| {
            let Triangle { face, vertices } = primitives.triangle(prim_indices[hit.face? as usize])?;
            Some(Hit { face: Some(face), vertices: Some(vertices), group: mesh.group_of(face), ..hit })
        }))
    }

    fn resolve_surface(&self) -> Result<Option<Hit>, Error> {
        let scene = self.single_object_scene(self.geometry.clone(), true)?;
        let query = scene.query(self.view).cull(self.snapshot.cull);
        if let Some(hit) = query.pick(self.cursor)? {
            return Ok(Some(hit));
        }
        let near_miss = self.nearest(query, Snap::FACE)?.and_then(|snapped| self.near_miss(&snapped));
        match (self.geometry, near_miss.and_then(|hit| hit.face)) {
            (Geometry::Mesh(mesh), Some(face)) => self.resolve_face(mesh, face),
            (Geometry::Mesh(_) | Geometry::Shape(_), _) => Ok(near_miss),
            (Geometry::PointCloud(_) | Geometry::Polylines(_) | Geometry::Marker(_), _) => Ok(None),
        }
    }

    fn resolve_point(&self, points: Primitives<'_>) -> Result<Option<Snapped>, Error> {
        match (self.resolved.part, self.resolved.prim_index) {
            (Part::Vertex(vertex), Some(prim_index)) => self.resolve_element(
                PointCloud::new(&points.prim_corners(prim_index))?.into(),
                Snap::VERTEX,
                Feature::Vertex(vertex),
            ),
            _ => self.resolve_any_element(Snap::VERTEX),
        }
    }

    fn resolve_segment(&self, lines: Primitives<'_>) -> Result<Option<Snapped>, Error> {
        match self
            .resolved
            .prim_index
            .map(|prim_index| (lines.prim_corners(prim_index), lines.vertices(prim_index..prim_index + 1)))
        {
            Some((ends, &[a, b])) => self.resolve_element(
                Polylines::new(&ends, [[0, 1]])?.into(),
                Snap::EDGE,
                Feature::Edge([a, b]),
            ),
            _ => self.resolve_any_element(Snap::EDGE),
        }
    }

    /// For an id that names no single element.
    fn resolve_any_element(&self, kind: Snap) -> Result<Option<Snapped>, Error> {
        self.nearest(self.single_object_scene(self.geometry.clone(), false)?.query(self.view), kind)
    }

    fn resolve_element(
        &self,
        element: Geometry,
        kind: Snap,
        feature: Feature,
    ) -> Result<Option<Snapped>, Error> {
        let snapped = self.nearest(self.single_object_scene(element, false)?.query(self.view), kind)?;
        Ok(snapped.map(|snapped| Snapped { feature, ..snapped }))
    }

    /// A scene of only this geometry, placed and cut as the object was.
    fn single_object_scene(&self, geometry: Geometry, has_cutout: bool) -> Result<Scene, Error> {
        let Snapshot { to_world, sections, cutout, hidden_groups, .. } = self.snapshot;
        let mut scene = Scene::new();
        let geometry = scene.add_geometry(geometry);
        if has_cutout && cutout.is_some() {
            scene.set_cutout(geometry, cutout.clone())?;
        }
        let object = Object::new(geometry).hiding(hidden_groups.clone());
        scene.add(object.transform(columns(*to_world)).sections(sections))?;
        Ok(scene)
    }

    /// At any distance, since a shader may have drawn the thing far from where the scene has it.
    fn nearest(&self, query: Query<'_>, kind: Snap) -> Result<Option<Snapped>, Error> {
        query.x_ray().snap(self.cursor, 2.0 * self.view.viewport.reach().length(), kind)
    }

    fn near_miss(&self, snapped: &Snapped) -> Option<Hit> {
        let Snapped { object, tag, distance, point, position, .. } = *snapped;
        let Feature::Surface { face, normal } = snapped.feature else { return None };
        let dir = self.view.sight_line(position.into()).1;
        let side = if dir.dot(normal.into()) <= 0.0 { Side::Front } else { Side::Back };
        Some(Hit {
            object,
            tag,
            distance,
            point,
            normal,
            side,
            face,
            vertices: None,
            barycentric: None,
            group: None,
            section: None,
        })
    }

    fn barycentric(&self, corners: [DVec3; 3], position: DVec2) -> Option<[f64; 3]> {
        let mut to_eye = self.snapshot.to_world;
        to_eye.translation -= self.view.eye;
        let screen_triangle = ScreenTriangle::new(
            &Screen::of(self.view),
            corners.map(|corner| to_eye.transform_point3(corner)),
        )?;
        Some(screen_triangle.weights_inside(position).into())
    }
}

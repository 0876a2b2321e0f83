//! The core's results as words, in the order in which `../src/results.ts` reads them.

use pick3d::intersect::Aabb;
use pick3d::{
    Circle, CrossSection, Curve, Feature, GeometryId, Hit, ObjectId, ProximityHit, Ray, ScreenPoint,
    Separation, Side, Snapped, Surface, SurfaceKind,
};

use crate::reply::{Put, Reply};

macro_rules! put_fields {
    ($($type:ty { $($field:ident),+ })+) => {
        $(impl Put for $type {
            #[inline(never)]
            fn put(&self, reply: &mut Reply) {
                reply$(.put(&self.$field))+;
            }
        })+
    };
}

put_fields! {
    Hit { object, distance, point, normal, side, face, vertices, barycentric, group, section }
    ProximityHit { object, distance, point, normal, face, vertices, barycentric, edge, vertex, group, section }
    Separation { distance, from, to }
    ScreenPoint { position, depth }
    Circle { center, normal, radius }
}

/// Its index, by which JavaScript knows an object that is in the scene.
impl Put for ObjectId {
    fn put(&self, reply: &mut Reply) {
        reply.put(&self.index());
    }
}

/// The index and the generation, as arguments give them.
pub(crate) fn halves(handle: u64) -> [u32; 2] {
    [handle as u32, (handle >> 32) as u32]
}

impl Put for GeometryId {
    fn put(&self, reply: &mut Reply) {
        reply.put(&halves(self.to_bits()));
    }
}

impl Put for Side {
    fn put(&self, reply: &mut Reply) {
        reply.put(&(*self == Side::Back));
    }
}

impl Put for Aabb {
    fn put(&self, reply: &mut Reply) {
        reply.put(&self.min()).put(&self.max());
    }
}

impl Put for Ray {
    fn put(&self, reply: &mut Reply) {
        reply.put(&self.origin()).put(&self.direction()).put(&self.length());
    }
}

impl Put for Snapped {
    fn put(&self, reply: &mut Reply) {
        let (mut vertex, mut edge, mut face, mut normal, mut radius, mut crossed) = Default::default();
        let kind: u32 = match self.feature {
            Feature::Vertex(number) => {
                vertex = Some(number);
                0
            }
            Feature::Corner { vertex: number, .. } => {
                vertex = number;
                1
            }
            Feature::Intersection { edge: ends, other, other_edge, .. } => {
                (edge, crossed) = (Some(ends), Some((other, other_edge)));
                2
            }
            Feature::Center { normal: axis, radius: size, .. } => {
                (normal, radius) = (Some(axis), Some(size));
                3
            }
            Feature::Midpoint(ends) => {
                edge = Some(ends);
                4
            }
            Feature::FaceCenter { face: number, normal: front, .. } => {
                (face, normal) = (number, Some(front));
                5
            }
            Feature::ApparentIntersection { edge: ends, other, other_edge, .. } => {
                (edge, crossed) = (Some(ends), Some((other, other_edge)));
                6
            }
            Feature::Perpendicular(ends) => {
                edge = Some(ends);
                7
            }
            Feature::Edge(ends) => {
                edge = Some(ends);
                8
            }
            Feature::Surface { face: number, normal: front, .. } => {
                (face, normal) = (number, Some(front));
                9
            }
            _ => 10,
        };
        reply.put(&self.object).put(&kind).put(&self.point).put(&self.position).put(&self.pixels);
        reply
            .put(&self.distance)
            .put(&self.section)
            .put(&vertex)
            .put(&edge)
            .put(&face)
            .put(&normal)
            .put(&radius);
        reply.put(&crossed.map(|(other, _)| other)).put(&crossed.map(|(_, edge)| edge));
    }
}

impl Put for Curve {
    fn put(&self, reply: &mut Reply) {
        reply.put(&self.object).array(self.points.clone()).array(self.edges.clone());
        reply.put(&self.length).put(&self.circle);
    }
}

fn put_outline(outline: &[Vec<[f64; 3]>], reply: &mut Reply) {
    reply.put(&outline.len());
    for points in outline {
        reply.array(points.clone());
    }
}

impl Put for CrossSection {
    fn put(&self, reply: &mut Reply) {
        reply.put(&self.object).put(&self.section).put(&self.group).array(self.cap.clone());
        put_outline(&self.outline, reply);
    }
}

impl Put for Surface {
    fn put(&self, reply: &mut Reply) {
        use SurfaceKind::{Cone, Cylinder, Plane, Sphere, Torus};
        let kinds = [Plane, Cylinder, Cone, Sphere, Torus];
        reply.put(&kinds.iter().position(|&kind| kind == self.kind).unwrap_or(kinds.len()));
        reply.array(self.faces.clone()).put(&self.area).put(&self.centroid);
        reply.put(&[self.normal, self.center, self.axis, self.apex]);
        reply.put(&[self.radius, self.major_radius, self.half_angle, self.length]).put(&self.is_concave);
        put_outline(&self.outline, reply);
    }
}

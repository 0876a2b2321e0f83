//! A query, and which objects and faces it sees.

use std::fmt;

use super::manner::Manner;
use crate::scene::{Index, Placed, Role};
use crate::{Error, Hit, ObjectId, ObjectRef, Scene, View};

/// Which faces a query passes through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cull {
    /// Both sides are hit.
    #[default]
    None,
    /// Faces seen from behind are neither hit nor hide anything, unless their object is
    /// [double-sided](crate::Object::double_sided).
    Back,
}

/// What a ray is tested against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Accuracy {
    /// The geometry itself.
    #[default]
    Exact,
    /// Each object's bounding box, which turns with it.
    BoundingBox,
    /// A sphere round the centre of that box.
    BoundingSphere,
}

/// A way of asking a scene, from [`Scene::query`] or [`Scene::query_world`]. It is cheap to make and to copy.
///
/// Filters run inside the search, so an object that is left out never hides the next one. Methods that take a
/// screen position exist only when `V` is a [`View`].
///
/// ```
/// # use pick3d::*;
/// # let mut scene = Scene::new();
/// # let ball = scene.add_geometry(intersect::Sphere::new([0.0; 3], 1.0)?);
/// # let dragged = scene.add(Object::new(ball))?;
/// # let lens = Lens::perspective(1.0, 0.1, 100.0);
/// # let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], lens, [800.0, 600.0])?;
/// let others = |object: ObjectRef| object.id() != dragged;
/// let below = scene.query(&view).cull(Cull::Back).filter(&others).pick([400.0, 300.0])?;
/// assert_eq!(below, None);
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Query<'a, V = &'a View> {
    pub(crate) scope: Scope<'a>,
    pub(crate) view: V,
    pub(crate) manner: Manner<'a>,
}

/// The part of a query that does not depend on a view.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) index: &'a Index,
    layers: u32,
    root: Option<u32>,
    pub(crate) filter: Option<&'a (dyn Fn(ObjectRef<'_>) -> bool + Sync)>,
    pub(crate) accept: Option<&'a (dyn Fn(&Hit) -> bool + Sync)>,
    roles: Role,
    /// Whether rays end at an object that occludes but is not selectable.
    pub(super) stops_at_walls: bool,
    cull: Cull,
    pub(crate) accuracy: Accuracy,
}

impl Scene {
    /// Asks about what a view shows.
    #[inline]
    pub fn query<'a>(&'a self, view: &'a View) -> Query<'a> {
        Query { scope: self.query_world().scope, view, manner: Manner::DEFAULT }
    }

    /// Asks in world space, with no camera.
    #[inline]
    pub fn query_world(&self) -> Query<'_, ()> {
        let index = self.index();
        let scope = Scope {
            scene: self,
            index,
            accept: None,
            roles: Role::SELECTABLE,
            stops_at_walls: index.has_walls,
            layers: u32::MAX,
            root: None,
            filter: None,
            cull: Cull::None,
            accuracy: Accuracy::Exact,
        };
        Query { scope, view: (), manner: Manner::DEFAULT }
    }
}

impl<'a, V> Query<'a, V> {
    /// Sees only objects in one of these layers.
    pub fn layers(mut self, layers: u32) -> Self {
        self.scope.layers = layers;
        self
    }

    /// Sees only this object and its descendants.
    pub fn within(mut self, root: ObjectId) -> Result<Self, Error> {
        self.scope.root = Some(self.scope.scene.slot(root)?);
        Ok(self)
    }

    /// Sees only objects that the function accepts. It is asked about those whose bounds are reached.
    pub fn filter(mut self, filter: &'a (dyn Fn(ObjectRef<'_>) -> bool + Sync)) -> Self {
        self.scope.filter = Some(filter);
        self
    }

    /// Passes through every spot of a surface that the function rejects, as through a hole: for a cut-out or a
    /// dissolve that a shader computes. It may be asked about a spot more than once, and in any order.
    ///
    /// Visibility and snapping ask it once for each pixel of a face. Regions that see through everything never do.
    pub fn accept(mut self, accept: &'a (dyn Fn(&Hit) -> bool + Sync)) -> Self {
        self.scope.accept = Some(accept);
        self
    }

    /// Passes through back faces, or not.
    pub fn cull(mut self, cull: Cull) -> Self {
        self.scope.cull = cull;
        self
    }

    /// Tests rays against bounding volumes only, or not.
    ///
    /// A bounding volume is solid and is never culled. It gives one hit: where the ray enters it or, for a ray that
    /// starts inside, where it leaves. A plane has no bounds, and is tested as it is.
    pub fn accuracy(mut self, accuracy: Accuracy) -> Self {
        self.scope.accuracy = accuracy;
        self
    }
}

impl Scope<'_> {
    /// The same scope, over the objects in these roles, of which none ends a ray.
    pub(super) fn among(&self, roles: Role) -> Self {
        Self { roles, stops_at_walls: false, ..*self }
    }

    /// The same scope, over all that a ray can end at.
    pub(crate) fn with_walls(&self) -> Self {
        if self.stops_at_walls { self.among(Role::EITHER) } else { *self }
    }

    #[inline]
    pub(crate) fn cull_of(&self, placed: &Placed) -> Cull {
        if placed.double_sided { Cull::None } else { self.cull }
    }

    #[inline]
    pub(crate) fn sees(&self, placed: &Placed) -> bool {
        let slot = placed.id.0.slot;
        !placed.hidden
            && placed.role.is_among(self.roles)
            && (placed.layers & self.layers != 0 || self.layers == u32::MAX)
            && self.root.is_none_or(|root| self.scene.subtrees().holds(root, slot))
            && self.filter.is_none_or(|accepts| accepts(ObjectRef { scene: self.scene, slot }))
    }
}

impl fmt::Debug for Scope<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Scope");
        fields.field("layers", &self.layers).field("cull", &self.cull).field("accuracy", &self.accuracy);
        fields.finish_non_exhaustive()
    }
}

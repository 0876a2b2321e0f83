//! What queries read of an object.

use super::Scene;
use super::object::{Extras, Object, ObjectId};
use super::slots::Key;
use crate::math::WorldToObject;

/// All that a ray needs of an object, in two cache lines.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct InstanceRecord {
    /// Into the space of its bounded geometry.
    pub(crate) world_to_object: WorldToObject,
    pub(crate) tag: u64,
    pub(crate) id: ObjectId,
    /// The slot of its shared geometry, or the number of the plane that a cut is in.
    pub(super) geometry_entry: u32,
    pub(crate) layers: u64,
    /// `NEITHER` if it is hidden.
    pub(crate) role: Role,
    pub(super) source: GeometrySource,
    pub(super) flags: u8,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum GeometrySource {
    Nothing,
    Shared,
    Posed,
    Flattened,
    Cut,
}

/// A set of the ways in which an object can take part in queries. Objects on top have three bits of their own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Role(u8);

impl Role {
    const NEITHER: Self = Self(0);
    const SELECTABLE_ONLY: Self = Self(0o11);
    /// Occluding, but not selectable.
    pub(crate) const LOCKED: Self = Self(0o22);
    const BOTH: Self = Self(0o44);
    pub(crate) const ON_TOP: Self = Self(0o70);
    pub(crate) const NOT_ON_TOP: Self = Self(0o07);
    pub(crate) const SELECTABLE: Self = Self(Self::BOTH.0 | Self::SELECTABLE_ONLY.0);
    pub(crate) const OCCLUDING: Self = Self(Self::BOTH.0 | Self::LOCKED.0);
    pub(crate) const EITHER: Self = Self(Self::SELECTABLE.0 | Self::OCCLUDING.0);

    pub(super) fn of(object: &Object) -> Self {
        [[Self::NEITHER, Self::LOCKED], [Self::SELECTABLE_ONLY, Self::BOTH]][usize::from(object.selectable)]
            [usize::from(object.occluding)]
        .within(if object.click().on_top { Self::ON_TOP } else { Self::NOT_ON_TOP })
    }

    #[inline]
    pub(crate) fn within(self, roles: Self) -> Self {
        Self(self.0 & roles.0)
    }

    #[inline]
    pub(crate) fn is_among(self, roles: Self) -> bool {
        self.0 & roles.0 != 0
    }
}

const _: () = assert!(size_of::<InstanceRecord>() == 128);

impl InstanceRecord {
    const HIDDEN: u8 = 1;
    const DOUBLE_SIDED: u8 = 2;
    const HIT_FILTER: u8 = 4;
    const TRANSFORMED: u8 = 8;
    const HIDES_GROUPS: u8 = 128;

    /// `hidden` is whether the object or an ancestor is.
    #[inline]
    pub(super) fn new(
        scene: &Scene,
        slot: u32,
        source: GeometrySource,
        world_to_object: WorldToObject,
        hidden: bool,
    ) -> Self {
        let (id, object) = (ObjectId(scene.objects.key(slot)), &scene.objects[slot].object);
        let flag = |is_set: bool, flag: u8| if is_set { flag } else { 0 };
        let Extras { sections, hidden_groups, .. } = object.extras();
        Self {
            world_to_object,
            tag: object.tag,
            id,
            source,
            geometry_entry: object.picked().map_or(0, |geometry| geometry.0.slot),
            role: if hidden { Role::NEITHER } else { Role::of(object) },
            layers: object.layers,
            flags: flag(hidden, Self::HIDDEN)
                | flag(!hidden_groups.is_empty(), Self::HIDES_GROUPS)
                | flag(object.double_sided, Self::DOUBLE_SIDED)
                | flag(!sections.is_empty() || scene.cutout(slot).is_some(), Self::HIT_FILTER)
                | flag(world_to_object != WorldToObject::IDENTITY, Self::TRANSFORMED),
        }
    }

    #[inline]
    pub(super) fn hides_groups(&self) -> bool {
        self.flags & Self::HIDES_GROUPS != 0
    }

    /// Whether its geometry is the shared one, unposed, with nothing cut away or hidden.
    #[inline]
    pub(super) fn is_plain(&self) -> bool {
        matches!(self.source, GeometrySource::Shared)
            && self.flags & (Self::HIT_FILTER | Self::HIDES_GROUPS) == 0
    }

    pub(super) fn has_geometry(&self) -> bool {
        !matches!(self.source, GeometrySource::Nothing)
    }

    #[inline]
    pub(crate) fn is_hidden(&self) -> bool {
        self.flags & Self::HIDDEN != 0
    }

    #[inline]
    pub(crate) fn is_double_sided(&self) -> bool {
        self.flags & Self::DOUBLE_SIDED != 0
    }

    /// Whether it has sections of its own or a cut-out.
    #[inline]
    pub(crate) fn has_hit_filter(&self) -> bool {
        self.flags & Self::HIT_FILTER != 0
    }

    /// Whether the two have one geometry in one place, and no query can tell them apart by their own settings.
    #[inline]
    pub(crate) fn is_copy_of(&self, other: &Self) -> bool {
        matches!((self.source, other.source), (GeometrySource::Shared, GeometrySource::Shared))
            && (self.geometry_entry, self.flags, self.role) == (other.geometry_entry, other.flags, other.role)
            && self.flags & (Self::HIT_FILTER | Self::HIDES_GROUPS) == 0
            && self.world_to_object == other.world_to_object
    }

    /// Whether `world_to_object` changes anything.
    #[inline]
    pub(crate) fn is_transformed(&self) -> bool {
        self.flags & Self::TRANSFORMED != 0
    }

    #[inline]
    pub(super) fn is_posed(&self) -> bool {
        matches!(self.source, GeometrySource::Posed)
    }

    /// The number of its section plane, if it is a cap or an outline.
    #[inline]
    pub(crate) fn section(&self) -> Option<u32> {
        matches!(self.source, GeometrySource::Cut).then_some(self.geometry_entry)
    }

    /// That of a cap or an outline of this object. What is cut away or hidden has been left out of those.
    pub(super) fn of_cut(&self, section: u32, world_to_object: WorldToObject) -> Self {
        let flags = self.flags & Self::DOUBLE_SIDED | Self::TRANSFORMED;
        Self { world_to_object, geometry_entry: section, source: GeometrySource::Cut, flags, ..*self }
    }

    pub(super) const VACANT: Self = Self {
        world_to_object: WorldToObject::IDENTITY,
        tag: 0,
        id: ObjectId(Key { slot: 0, generation: 0 }),
        source: GeometrySource::Nothing,
        layers: 0,
        flags: Self::HIDDEN,
        geometry_entry: 0,
        role: Role::NEITHER,
    };
}

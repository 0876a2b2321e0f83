//! A scene in a baked file.

use std::io::{self, Write};

use glam::{DAffine3, DMat4};

use super::bounded_geometry::BoundedGeometry;
use super::object::{Extras, GeometryId, Object, ObjectId};
use super::slots::Slots;
use super::tlas::Tlas;
use super::{GeometryEntry, ObjectEntry, Scene};
use crate::base::{Error, Revision};
use crate::bvh::Bvh;
use crate::format::{Baked, Input, Output, Reader, Stored, Writer, stored_fields};
use crate::geometry::{Cutout, FittedRig};

stored_fields!(ObjectId { 0 });
stored_fields!(GeometryId { 0 });
impl Stored for Object {
    fn write(&self, out: &mut Writer) {
        out.put(&self.name).put(&self.tag).put(&self.layers);
        out.put(&[self.hidden, self.selectable, self.occluding, self.double_sided]);
        out.put(&self.parent).put(&self.transform).put(&self.geometry).put(&self.proxy);
        out.put(self.extras()).put(&self.click.as_deref().copied());
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self {
            name: input.take()?,
            tag: input.take()?,
            layers: if input.version == 1 { input.take::<u32>()?.into() } else { input.take()? },
            hidden: input.take()?,
            selectable: input.take()?,
            occluding: input.take()?,
            double_sided: input.take()?,
            parent: input.take()?,
            transform: input.take()?,
            geometry: input.take()?,
            proxy: input.take()?,
            extras: Some(input.take::<Extras>()?).filter(|extras| !extras.is_empty()).map(Box::new),
            click: if input.version > 3 { input.take::<Option<_>>()?.map(Box::new) } else { None },
        })
    }
}

impl Stored for Extras {
    fn write(&self, out: &mut Writer) {
        out.put(&self.sections).put(&self.pose).put(&self.hidden_groups);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self {
            sections: input.take()?,
            pose: input.take()?,
            hidden_groups: if input.version > 2 { input.take()? } else { Default::default() },
        })
    }
}

impl Stored for DMat4 {
    fn write(&self, out: &mut Writer) {
        out.put(&DAffine3::from_mat4(*self));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        input.take::<DAffine3>().map(Self::from)
    }
}

impl Scene {
    /// Writes the scene with its indexes, for [`Scene::from_baked`]. The same scene always gives the same bytes.
    ///
    /// ```
    /// use pick3d::{Mesh, Object, Ray, Scene};
    ///
    /// let mut scene = Scene::new();
    /// let sail = Mesh::new(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], &[[0, 1, 2]])?;
    /// let sail = scene.add_geometry(sail);
    /// let sail = scene.add(Object::new(sail))?;
    /// let mut bytes = Vec::new();
    /// scene.bake(&mut bytes)?;
    ///
    /// let opened = Scene::from_baked(bytes)?;
    /// let hit = opened.query_world().cast(&Ray::new([0.25, 0.25, 5.0], [0.0, 0.0, -1.0])?);
    /// assert_eq!(hit.map(|hit| hit.object), Some(sail));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias("serialize", "save"))]
    pub fn bake(&self, out: impl Write) -> io::Result<()> {
        self.bake_with(&[], out)
    }

    /// The same, with named bytes of the caller's own, which come back as [attachments](Baked::attachment).
    pub fn bake_with(&self, attachments: &[(&str, &[u8])], mut out: impl Write) -> io::Result<()> {
        let mut output = Output::default();
        self.write(&mut output);
        output.write_file(attachments, &mut out)?;
        out.flush()
    }

    /// Opens what [`Scene::bake`] or `pick3d bake` wrote. Short for `Baked::new(bytes)?.scene()`, which [says](Baked)
    /// what is checked and what is copied.
    pub fn from_baked(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, Error> {
        Baked::new(bytes)?.scene()
    }
}

impl Baked {
    /// The scene, in time proportional to the number of its objects and geometries, which keep their ids.
    ///
    /// It can be edited like any other. An array is copied when it is first changed, and the bytes never are.
    pub fn scene(&self) -> Result<Scene, Error> {
        Scene::read(&mut self.input()?)
    }
}

impl Scene {
    fn write(&self, out: &mut Output) {
        self.geometry_entries.write(out, GeometryEntry::write);
        self.objects.write(out, |entry, out| _ = out.source.put(&entry.object));
        out.source.put(&self.sections).put(&self.has_caps);
        // The tree in use may bear the marks of edits.
        out.acceleration.put(&Tlas::of(self).main_tree.bvh);
    }

    fn read(input: &mut Input<'_>) -> Result<Self, Error> {
        let mut scene = Self {
            geometry_entries: Slots::read(input, GeometryEntry::read)?,
            objects: Slots::read(input, |input| input.source.take().map(ObjectEntry::new))?,
            sections: input.source.take()?,
            has_caps: input.source.version > 2 && input.source.take()?,
            revision: Revision::next(),
            ..Self::default()
        };
        let objects: Vec<ObjectId> = scene.objects().collect();
        for &ObjectId(key) in &objects {
            let fits = scene.check(&scene.objects[key.slot].object).is_ok();
            input.source.require(fits, "an object does not fit its geometry or has no parent")?;
            scene.link(key.slot);
        }
        input
            .source
            .require(scene.parents_first().len() == objects.len(), "an object is its own ancestor")?;
        if let Some(acceleration) = &mut input.acceleration {
            let tree: Bvh = acceleration.take()?;
            scene.tlas = Box::new(Tlas::with_tree(&scene, Some(tree))).into();
        }
        Ok(scene)
    }
}

impl GeometryEntry {
    fn write(&self, out: &mut Output) {
        self.bounded.write(out);
        out.source.put(&self.cutout.as_deref().cloned()).put(&self.rig.is_some());
        self.rig.iter().for_each(|rig| rig.write(out));
    }

    fn read(input: &mut Input<'_>) -> Result<Self, Error> {
        let bounded = BoundedGeometry::read(input)?;
        let cutout: Option<Cutout> = input.source.take()?;
        let fits = cutout.as_ref().is_none_or(|cutout| cutout.check_fit(&bounded.geometry).is_ok());
        input.source.require(fits, "a cut-out does not fit its mesh")?;
        let rig =
            input.source.take::<bool>()?.then(|| FittedRig::read(input, &bounded.geometry)).transpose()?;
        let cutout_revision = cutout.as_ref().map_or_else(Revision::default, |_| Revision::next());
        Ok(Self {
            cutout: cutout.map(Box::new),
            cutout_revision,
            rig: rig.map(Box::new),
            ..Self::new(bounded)
        })
    }
}

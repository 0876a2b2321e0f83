//! A scene in a baked file.

use glam::{DAffine3, DMat4};

use super::index::Index;
use super::slots::Slots;
use super::{Asset, Entry, GeometryId, Object, ObjectId, Scene, Stock};
use crate::baked::{Input, Output, Reader, Stored, Writer, stored_fields};
use crate::bvh::Bvh;
use crate::deform::FittedRig;
use crate::math::Revision;
use crate::{Cutout, Error, Geometry};

stored_fields!(ObjectId { 0 });
stored_fields!(GeometryId { 0 });
stored_fields!(Object {
    name,
    tag,
    layers,
    hidden,
    selectable,
    occluding,
    double_sided,
    parent,
    transform,
    geometry,
    proxy,
    sections,
    pose
});

impl Stored for DMat4 {
    fn write(&self, out: &mut Writer) {
        out.put(&DAffine3::from_mat4(*self));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        input.take::<DAffine3>().map(Self::from)
    }
}

impl Scene {
    pub(crate) fn write(&self, out: &mut Output) {
        self.stocks.write(out, Stock::write);
        self.objects.write(out, |entry, out| _ = out.source.put(&entry.object));
        out.source.put(&self.sections);
        // The tree in use may bear the marks of edits.
        out.acceleration.put(&Index::of(self).tree);
    }

    pub(crate) fn read(input: &mut Input<'_>) -> Result<Self, Error> {
        let mut scene = Self {
            stocks: Slots::read(input, Stock::read)?,
            objects: Slots::read(input, |input| input.source.take().map(Entry::new))?,
            sections: input.source.take()?,
            revision: Revision::next(),
            ..Self::default()
        };
        let radii = scene.stocks.iter().filter_map(|(_, stock)| match &stock.asset.geometry {
            Geometry::Marker(marker) => Some(marker.radius()),
            _ => None,
        });
        scene.widest_marker = radii.reduce(f64::max);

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
            scene.index = Index::with_tree(&scene, Some(tree)).into();
        }
        Ok(scene)
    }
}

impl Stock {
    fn write(&self, out: &mut Output) {
        self.asset.write(out);
        out.source.put(&self.cutout).put(&self.rig.is_some());
        self.rig.iter().for_each(|rig| rig.write(out));
    }

    fn read(input: &mut Input<'_>) -> Result<Self, Error> {
        let asset = Asset::read(input)?;
        let cutout: Option<Cutout> = input.source.take()?;
        let fits = cutout.as_ref().is_none_or(|cutout| cutout.check_fit(&asset.geometry).is_ok());
        input.source.require(fits, "a cut-out does not fit its mesh")?;
        let rig =
            input.source.take::<bool>()?.then(|| FittedRig::read(input, &asset.geometry)).transpose()?;
        let cutout_revision = cutout.as_ref().map_or_else(Revision::default, |_| Revision::next());
        Ok(Self { cutout, cutout_revision, rig: rig.map(Box::new), ..Self::new(asset) })
    }
}

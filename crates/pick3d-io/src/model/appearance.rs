//! A model's materials, images and vertex attributes.

use pick3d::{GeometryId, ObjectId};

use super::Model;
use crate::appearance::{Appearance, FileAppearance, ImageFile, Material};
use crate::budget::Budget;
use crate::error::{Error, diagnostic};
use crate::image::{self, Image};
use crate::limits::Limit;
use crate::text::quote;

impl Model {
    /// The texture coordinates, normals, colours and materials of an object's geometry.
    ///
    /// It is `None` unless the model was loaded with its [attributes](crate::Loader::attributes), and for geometry that
    /// is not from the file.
    ///
    /// ```
    /// let obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.25 1\nusemtl cloth\nf 1/1 2/1 3/1\n";
    /// let model = pick3d_io::Loader::new().attributes(true).load_bytes(obj.as_bytes(), "sail.obj")?;
    ///
    /// let sail = model.appearance(model.scene().objects().next().unwrap()).unwrap();
    /// assert_eq!(sail.uv(0, 2), Some([0.25, 0.0]));
    /// assert_eq!(model.materials()[sail.material(0).unwrap()].name(), "cloth");
    /// # Ok::<(), pick3d_io::Error>(())
    /// ```
    pub fn appearance(&self, object: ObjectId) -> Option<Appearance<'_>> {
        let file = self.file_appearance()?;
        let geometry = self.scene.object(object).ok()?.picked_geometry_id()?;
        Some(Appearance {
            mesh: file.meshes.get(*self.source_meshes.get(&geometry)?)?,
            metadata: self.metadata.get(&geometry)?,
            materials: &file.library.materials,
        })
    }

    /// The materials, if the model was loaded with its [attributes](crate::Loader::attributes): all those of a glTF
    /// file, those that an OBJ file uses, or one for each texture of a PLY file.
    pub fn materials(&self) -> &[Material] {
        self.file_appearance().map_or(&[], |file| &file.library.materials)
    }

    /// Decodes the [image of a texture](crate::Texture::image), anew on each call.
    ///
    /// It fails if the image is damaged, is past [`Limit::ImageTexels`], or is not a PNG, JPEG or WebP.
    pub fn decode_image(&self, image: usize) -> Result<Image, Error> {
        let none = FileAppearance::default();
        let file = self.file_appearance().unwrap_or(&none);
        let missing = || diagnostic!(InvalidRequest, "the model has no such image");
        let decode = || {
            let pixels = image::decode(&file.library.image(image).ok_or_else(missing)?.bytes, |size, _| {
                let texels = u64::from(size[0]) * u64::from(size[1]);
                Budget::new(file.limits).check(Limit::ImageTexels, texels).map(|_| true)
            })?;
            pixels.map(Image::from).ok_or_else(missing)
        };
        let location = || match file.library.image(image).filter(|it| !it.name.is_empty()) {
            Some(ImageFile { name, .. }) => format!("image {image}, {}", quote(name.as_bytes())),
            None => format!("image {image}"),
        };
        decode().map_err(|diagnostic| diagnostic.at(location()).in_file(&file.path))
    }

    pub(crate) fn file_appearance(&self) -> Option<&FileAppearance> {
        self.appearance.as_deref()
    }

    /// `meshes` has the geometries of each of the description's meshes.
    pub(super) fn set_appearance(&mut self, appearance: Box<FileAppearance>, meshes: &[Vec<GeometryId>]) {
        for (mesh, geometries) in meshes.iter().enumerate().take(appearance.meshes.len()) {
            self.source_meshes.extend(geometries.iter().map(|&geometry| (geometry, mesh)));
        }
        self.appearance = Some(appearance);
    }
}

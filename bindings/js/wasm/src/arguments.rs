//! Reads a call's arguments. TypeScript has checked their types and lengths, and the core checks their values.

use bytemuck::Pod;
use pick3d::intersect::{Aabb, Capsule, Cylinder, Plane, Sphere};
use pick3d::{Component, Error, GeometryId, ObjectId, Ray, Scene, Strided};

pub(crate) struct Arguments<'a>(&'a [f64]);

impl<'a> Arguments<'a> {
    /// # Safety
    /// A word that is read as a scene must be the address of a live one. If it is read as one to change, nothing else
    /// may be using it.
    pub(crate) unsafe fn new(words: &'a [f64]) -> Self {
        Self(words)
    }

    #[inline(never)]
    fn take(&mut self, count: usize) -> &'a [f64] {
        let (taken, rest) = self.0.split_at(count);
        self.0 = rest;
        taken
    }

    #[inline(never)]
    pub(crate) fn number(&mut self) -> f64 {
        self.take(1)[0]
    }

    #[inline(never)]
    pub(crate) fn integer(&mut self) -> u32 {
        self.number() as u32
    }

    pub(crate) fn flag(&mut self) -> bool {
        self.integer() != 0
    }

    pub(crate) fn choice<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.integer() as usize]
    }

    pub(crate) fn optional<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.flag().then(|| read(self))
    }

    pub(crate) fn vector<const N: usize>(&mut self) -> [f64; N] {
        self.take(N).try_into().unwrap_or([f64::NAN; N])
    }

    pub(crate) fn matrix(&mut self) -> [[f64; 4]; 4] {
        bytemuck::cast(self.vector::<16>())
    }

    #[inline(never)]
    pub(crate) fn bytes(&mut self) -> &'a [u8] {
        let length = self.integer() as usize;
        &bytemuck::cast_slice(self.take(length.div_ceil(8)))[..length]
    }

    /// A typed array.
    pub(crate) fn array<T: Pod>(&mut self) -> &'a [T] {
        bytemuck::try_cast_slice(self.bytes()).unwrap_or_default()
    }

    pub(crate) fn indices(&mut self) -> Strided<'a> {
        let (component, bytes) = (self.choice(&[Component::U32, Component::U16]), self.bytes());
        Strided::new(bytes, component, bytes.len() / component.size(), component.size())
    }

    pub(crate) fn positions(&mut self) -> Strided<'a> {
        let component = self.choice(&[Component::F32, Component::F64]);
        let (count, stride) = (self.integer() as usize, self.integer() as usize);
        Strided::new(self.bytes(), component, count, stride.saturating_mul(component.size()))
    }

    pub(crate) fn scene(&mut self) -> &'a Scene {
        // SAFETY: as `new` demands.
        unsafe { &*std::ptr::with_exposed_provenance(self.integer() as usize) }
    }

    pub(crate) fn scene_mut(&mut self) -> &'a mut Scene {
        // SAFETY: as `new` demands.
        unsafe { &mut *std::ptr::with_exposed_provenance_mut(self.integer() as usize) }
    }

    #[inline(never)]
    fn handle(&mut self) -> u64 {
        u64::from(self.integer()) | u64::from(self.integer()) << 32
    }

    pub(crate) fn object(&mut self) -> ObjectId {
        ObjectId::from_bits(self.handle())
    }

    pub(crate) fn objects(&mut self) -> Vec<ObjectId> {
        (0..self.integer()).map(|_| self.object()).collect()
    }

    pub(crate) fn geometry(&mut self) -> GeometryId {
        GeometryId::from_bits(self.handle())
    }

    pub(crate) fn ray(&mut self) -> Result<Ray, Error> {
        Ray::new(self.vector::<3>(), self.vector::<3>())?.with_length(self.number())
    }

    pub(crate) fn planes(&mut self) -> Result<Vec<Plane>, Error> {
        let mut planes = Vec::new();
        for _ in 0..self.integer() {
            planes.push(match self.flag() {
                true => Plane::new(self.vector::<3>(), self.vector::<3>())?,
                false => Plane::from_equation(self.vector::<4>())?,
            });
        }
        Ok(planes)
    }

    /// As geometry or as a volume.
    pub(crate) fn shape<T>(&mut self) -> Result<T, Error>
    where
        T: From<Sphere> + From<Aabb> + From<Cylinder> + From<Capsule>,
    {
        Ok(match self.integer() {
            0 => Sphere::new(self.vector::<3>(), self.number())?.into(),
            1 => Aabb::new(self.vector::<3>(), self.vector::<3>())?.into(),
            2 => Cylinder::new(self.vector::<3>(), self.vector::<3>(), self.number())?.into(),
            _ => Capsule::new(self.vector::<3>(), self.vector::<3>(), self.number())?.into(),
        })
    }
}

//! Values for each element of a mesh that are stored only where they change.

/// Each value holds from its element up to the next value's. Elements are set in increasing order.
#[derive(Clone, Debug, Default)]
struct Runs<T>(Vec<(u32, T)>);

impl<T: Copy + Default + PartialEq> Runs<T> {
    #[inline]
    fn set_from(&mut self, element: u32, value: T) {
        if self.0.last().map_or_else(T::default, |run| run.1) != value {
            self.0.push((element, value));
        }
    }

    fn get(&self, element: u32) -> T {
        let begun = self.0.partition_point(|run| run.0 <= element);
        self.0[..begun].last().map_or_else(T::default, |run| run.1)
    }
}

/// A map from a mesh's own numbers to the file's. It starts as the identity, and increases, except where a proxy
/// is joined from several meshes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Numbering {
    gaps: Runs<u32>,
}

impl Numbering {
    /// Gives `element` the file's `number`. Those after it count on from there.
    #[inline]
    pub(crate) fn set_from(&mut self, element: u32, number: u32) {
        self.gaps.set_from(element, number.wrapping_sub(element));
    }

    /// Passes over one of the file's numbers, for something that was dropped just before `element`.
    pub(crate) fn skip_before(&mut self, element: u32) {
        self.gaps.set_from(element, self.gaps.get(element).saturating_add(1));
    }

    pub(crate) fn get(&self, element: u32) -> u32 {
        element.wrapping_add(self.gaps.get(element))
    }
}

/// The linear base colour of each face.
#[derive(Clone, Debug, Default)]
pub(crate) struct Colors(Runs<Option<[f32; 3]>>);

impl Colors {
    /// Colours `face` and those after it.
    pub(crate) fn set_from(&mut self, face: u32, color: Option<[f32; 3]>) {
        self.0.set_from(face, color);
    }

    pub(crate) fn get(&self, face: u32) -> Option<[f32; 3]> {
        self.0.get(face)
    }
}

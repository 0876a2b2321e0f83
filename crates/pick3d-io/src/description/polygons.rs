//! Polygons of any size in one flat array.

/// The warning for a polygon that [`Polygons::close`] drops.
pub(crate) const TOO_FEW_CORNERS: &str = "skipped a face with fewer than three corners";

#[derive(Debug, Default)]
pub(crate) struct Polygons {
    corners: Vec<u32>,
    /// Where each polygon ends in `corners`. Empty while all are triangles, as most meshes' are.
    ends: Vec<usize>,
    count: usize,
}

impl Polygons {
    pub(crate) fn len(&self) -> usize {
        self.count
    }

    /// Adds a corner to the open polygon.
    #[inline]
    pub(crate) fn push_corner(&mut self, vertex: u32) {
        self.corners.push(vertex);
    }

    /// Ends the open polygon. With fewer than three corners it is dropped, and the answer is false.
    #[inline]
    pub(crate) fn close(&mut self) -> bool {
        let start = self.start(self.count);
        let size = self.corners.len() - start;
        if size < 3 {
            self.corners.truncate(start);
            return false;
        }
        if size > 3 || !self.ends.is_empty() {
            self.ends.extend((self.ends.len()..self.count).map(|triangle| 3 * (triangle + 1)));
            self.ends.push(self.corners.len());
        }
        self.count += 1;
        true
    }

    /// Adds a whole polygon, of three corners or more.
    pub(crate) fn push(&mut self, corners: impl IntoIterator<Item = u32>) {
        self.corners.extend(corners);
        self.close();
    }

    /// Adds the triangles of a strip, turning every second one so that all face the same way.
    pub(crate) fn push_strip(&mut self, strip: &[u32]) {
        for (i, v) in strip.windows(3).enumerate() {
            self.push([v[0], v[1 + i % 2], v[2 - i % 2]]);
        }
    }

    pub(crate) fn get(&self, polygon: usize) -> &[u32] {
        &self.corners[self.start(polygon)..self.start(polygon + 1)]
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        (0..self.count).map(|polygon| self.get(polygon))
    }

    pub(super) fn corners_mut(&mut self) -> &mut [u32] {
        &mut self.corners
    }

    pub(crate) fn as_triangles(&self) -> Option<&[[u32; 3]]> {
        self.ends.is_empty().then(|| self.corners.as_chunks().0)
    }

    #[inline]
    fn start(&self, polygon: usize) -> usize {
        if self.ends.is_empty() || polygon == 0 { 3 * polygon } else { self.ends[polygon - 1] }
    }
}

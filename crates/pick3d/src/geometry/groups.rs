//! The number that each face of a mesh may carry.
//!
//! The numbers may be sparse and huge, so tables and bit sets go by a group's *rank*: its place among those in use.

mod mend;

use std::sync::Arc;

use self::mend::EditedWords;
use super::blas::VACANT;
use super::mesh::Mesh;
use crate::base::{BitSet, Buffer, Csr, Error, set_bits};
use crate::format::{Input, Output};

#[derive(Clone, Debug)]
pub(crate) struct Groups {
    /// By rank, so ascending. Never empty.
    numbers: Buffer<u32>,
    /// By face. It may be empty if there is just one group.
    ranks: Buffer<u32>,
    pub(crate) are_parts: bool,
    /// Where each rank's words start, and then where the last one's end.
    starts: Buffer<u32>,
    /// The triangles of each group, as words of a bit set by prim index: `n`, and the 32 bits from `32 * n` on.
    words: Buffer<[u32; 2]>,
    /// In place of those two, once faces have come or gone.
    edited_words: EditedWords,
}

impl Mesh {
    /// The same mesh with a group for each face: a B-rep face, an element of a merged building, a material.
    ///
    /// Hits name the group, [`Target::Group`](crate::Target::Group) selects by it, and an object can
    /// [hide](crate::ObjectMut::set_hidden_groups) it. Any numbers will do, but there must be one for each face.
    ///
    /// ```
    /// use pick3d::{Mesh, Object, Ray, Scene};
    ///
    /// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    /// let mut scene = Scene::new();
    /// let halves = scene.add_geometry(Mesh::new(&corners, &[[0, 1, 2], [0, 2, 3]])?.with_groups(&[7, 4_000_000])?);
    /// scene.add(Object::new(halves))?;
    ///
    /// let hit = scene.query_world().cast(&Ray::new([0.2, 0.8, 1.0], [0.0, 0.0, -1.0])?).unwrap();
    /// assert_eq!(hit.group, Some(4_000_000));
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[doc(alias("feature id", "batch id", "material", "submesh"))]
    pub fn with_groups(self, groups: &[u32]) -> Result<Self, Error> {
        self.grouped(groups, false)
    }

    /// As [`with_groups`](Self::with_groups), for groups that are separate parts, such as the walls and slabs of a
    /// building. Their borders are feature edges, nothing is welded across them, and each can be a solid.
    pub fn with_separate_parts(self, groups: &[u32]) -> Result<Self, Error> {
        self.grouped(groups, true)
    }

    fn grouped(mut self, groups: &[u32], are_parts: bool) -> Result<Self, Error> {
        Error::unless(groups.len() == self.face_count(), "the groups", "must be one for each face")?;
        let packed_faces = self.packed().map(|packed| Vec::from_iter(packed.triangles().map(|it| it.face)));
        let faces = packed_faces.as_deref().unwrap_or_else(|| &self.blas().prim_ids);
        let groups = (!groups.is_empty()).then(|| Groups::new(groups, are_parts, faces));
        self.set_groups(groups.map(Arc::new));
        Ok(self)
    }

    /// The group of a face. `None` if the mesh has no groups, or no such face.
    pub fn group_of(&self, face: u32) -> Option<u32> {
        self.group_table().filter(|_| (face as usize) < self.face_count()).map(|groups| groups.of_face(face))
    }

    /// The groups that its faces have, ascending and each once.
    pub fn groups(&self) -> &[u32] {
        self.group_table().map_or(&[], |groups| &groups.numbers)
    }

    /// Whether its groups are [separate parts](Self::with_separate_parts).
    pub fn has_separate_parts(&self) -> bool {
        self.parts().is_some()
    }

    /// The group of a face if groups are separate parts, and otherwise 0.
    #[inline]
    pub(crate) fn part_of(&self, face: u32) -> u32 {
        self.parts().map_or(0, |parts| parts.of_face(face))
    }

    #[inline]
    pub(crate) fn group_table(&self) -> Option<&Groups> {
        self.packed()
            .map_or_else(|| self.topology().groups.as_deref(), |packed| packed.groups().map(Arc::as_ref))
    }

    /// The groups, if they are separate parts.
    #[inline]
    pub(crate) fn parts(&self) -> Option<&Groups> {
        self.group_table().filter(|groups| groups.are_parts)
    }

    /// The prim indices of the triangles in the group of this rank.
    pub(crate) fn prims_of_rank(&self, rank: u32) -> impl Iterator<Item = u32> {
        let words = self.group_table().into_iter().flat_map(move |groups| groups.words_of(rank));
        let prim_indices = words.flat_map(|[n, bits]| set_bits(bits.into()).map(move |bit| n << 5 | bit));
        prim_indices.filter(|&prim_index| (prim_index as usize) < self.prim_count())
    }

    /// A bit for each prim index in the groups of these ranks or, if `is_inverted`, in all the others.
    pub(crate) fn prims_in(&self, ranks: impl Iterator<Item = u32>, is_inverted: bool) -> BitSet {
        let count = self.prim_count();
        let mut set = vec![if is_inverted { u64::MAX } else { 0 }; count.div_ceil(64)];
        if let Some(groups) = self.group_table() {
            for [n, bits] in ranks.flat_map(|rank| groups.words_of(rank)) {
                if let Some(word) = set.get_mut(n as usize / 2) {
                    *word ^= u64::from(bits) << (n % 2 * 32);
                }
            }
        }
        if let Some(last) = set.last_mut() {
            *last &= u64::MAX >> (count.wrapping_neg() % 64);
        }
        BitSet::of_words(set)
    }
}

impl Groups {
    /// `faces` has the face at each prim index.
    fn new(by_face: &[u32], are_parts: bool, faces: &[u32]) -> Self {
        let runs = || by_face.chunk_by(|a, b| a == b);
        let mut numbers: Vec<u32> = runs().map(|run| run[0]).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers.shrink_to_fit();
        let mut ranks = Vec::new();
        if numbers.len() > 1 {
            ranks.reserve_exact(by_face.len());
            for run in runs() {
                ranks.resize(ranks.len() + run.len(), numbers.partition_point(|&it| it < run[0]) as u32);
            }
        }
        Self::indexed(numbers.into(), ranks.into(), are_parts, faces)
    }

    /// The same groups, for triangles in another order.
    pub(super) fn reordered(&self, faces: &[u32]) -> Arc<Self> {
        Arc::new(Self::indexed(self.numbers.clone(), self.ranks.clone(), self.are_parts, faces))
    }

    /// Some of the same groups, with the same ranks, for the faces of another mesh.
    pub(super) fn assigned(&self, by_face: impl Iterator<Item = u32>, faces: &[u32]) -> Arc<Self> {
        let ranks = by_face.map(|group| self.rank(group).unwrap_or(0)).collect();
        Arc::new(Self::indexed(self.numbers.clone(), ranks, self.are_parts, faces))
    }

    fn indexed(numbers: Buffer<u32>, ranks: Buffer<u32>, are_parts: bool, faces: &[u32]) -> Self {
        let (last, mut keyed) = (numbers.len() as u32 - 1, Vec::with_capacity(faces.len().div_ceil(32)));
        for (faces, n) in faces.chunks(32).zip(0..) {
            let mut in_word = [0; 32];
            for (rank, &face) in in_word.iter_mut().zip(faces) {
                *rank = rank_of(&ranks, face, last);
            }
            let mut left: u32 =
                (0..).zip(faces).fold(0, |bits, (at, &face)| bits | u32::from(face != VACANT) << at);
            while left != 0 {
                let rank = in_word[left.trailing_zeros() as usize];
                let alike = (0..32).fold(0, |bits, at| bits | u32::from(in_word[at] == rank) << at);
                keyed.push((rank, [n, alike & left]));
                left &= !alike;
            }
        }
        let by_rank = Csr::new(numbers.len(), keyed.iter().copied());
        let starts = (0..=last + 1).map(|rank| by_rank.start(rank) as u32).collect();
        Self {
            numbers,
            ranks,
            are_parts,
            starts,
            words: by_rank.items().to_vec().into(),
            edited_words: EditedWords::new(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.numbers.len()
    }

    #[inline]
    pub(crate) fn of_face(&self, face: u32) -> u32 {
        self.number(self.rank_of_face(face))
    }

    /// It is one that exists.
    #[inline]
    pub(crate) fn rank_of_face(&self, face: u32) -> u32 {
        rank_of(&self.ranks, face, self.len() as u32 - 1)
    }

    #[inline]
    pub(crate) fn number(&self, rank: u32) -> u32 {
        self.numbers[rank as usize]
    }

    /// `None` if no face has that group.
    pub(crate) fn rank(&self, group: u32) -> Option<u32> {
        // Groups that are numbered without gaps need no search.
        let guess = group.wrapping_sub(self.numbers[0]);
        if self.numbers.get(guess as usize) == Some(&group) {
            return Some(guess);
        }
        self.numbers.binary_search(&group).ok().map(|rank| rank as u32)
    }

    fn words_of(&self, rank: u32) -> impl Iterator<Item = [u32; 2]> {
        let built = match self.starts.get(rank as usize..) {
            Some(&[start, end, ..]) => self.words.get(start as usize..end as usize).unwrap_or_default(),
            _ => &[],
        };
        let group = self.numbers.get(rank as usize).into_iter();
        built.iter().copied().chain(group.flat_map(|&group| self.edited_words_of(group)))
    }

    pub(super) fn write(&self, out: &mut Output) {
        out.source.put(&self.numbers).put(&self.ranks).put(&self.are_parts);
        out.acceleration.put(&self.starts).put(&self.words);
    }

    /// With no acceleration data, it must be [reordered](Self::reordered) before it is used.
    pub(super) fn read(input: &mut Input<'_>, face_count: usize) -> Result<Self, Error> {
        let Input { source, acceleration } = input;
        let (numbers, ranks, are_parts): (Buffer<u32>, Buffer<u32>, _) =
            (source.take()?, source.take()?, source.take()?);
        let fits = (1..=face_count).contains(&numbers.len()) && [0, face_count].contains(&ranks.len());
        source.require(fits, "a mesh's groups do not fit its faces")?;
        let (starts, words) = match acceleration {
            Some(acceleration) => (acceleration.take()?, acceleration.take()?),
            None => Default::default(),
        };
        Ok(Self { numbers, ranks, are_parts, starts, words, edited_words: EditedWords::new() })
    }
}

/// A damaged file may name a face or a rank that does not exist.
#[inline]
fn rank_of(ranks: &[u32], face: u32, last: u32) -> u32 {
    ranks.get(face as usize).map_or(0, |&rank| rank.min(last))
}
